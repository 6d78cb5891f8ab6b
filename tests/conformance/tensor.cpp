#include "conformance/tensor.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstring>
#include <iterator>
#include <sstream>

#include "conformance/failure.hpp"

namespace conformance
{
namespace
{
bool is_integer(weft::dtype type) { return type < weft::dtype::float16; }

std::complex<double> value_at(const tensor& source, std::size_t i)
{
    return weft::dispatch(source.type, [&]<class T>(std::type_identity<T>) -> std::complex<double> {
        T value{};
        std::memcpy(static_cast<void*>(&value), &source.bytes[i * sizeof(T)], sizeof(T));
        if constexpr (requires { value.imag(); }) return {value.real(), value.imag()};
        else return static_cast<double>(value);
    });
}

bool close(std::complex<double> got, std::complex<double> want, double tolerance)
{
    // Infinities and NaN must agree outright, and take no part in the distance or its bound.
    const auto gap = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : a - b; };
    const auto finite = [](double a) { return std::isfinite(a) ? a : 0; };
    return std::hypot(gap(got.real(), want.real()), gap(got.imag(), want.imag()))
           <= tolerance * (1 + std::hypot(finite(want.real()), finite(want.imag())));
}

/// Element `i` as a number, and then as its bytes, which tell NaN payloads and large integers apart.
std::string show(const tensor& source, std::size_t i)
{
    std::ostringstream text;
    const std::complex<double> value = value_at(source, i);
    if (value.imag() == 0) text << value.real();
    else text << value;
    text << " (hex " << std::hex;
    const std::size_t size = weft::size_of(source.type);
    for (std::size_t at = i * size; at < (i + 1) * size; ++at)
        text << std::to_integer<int>(source.bytes[at]) / 16 << std::to_integer<int>(source.bytes[at]) % 16;
    return text.str() + ")";
}

std::string type_and_shape(const tensor& source)
{
    return std::string(weft::to_string(source.type)) + weft::to_string(source.shape);
}
}  // namespace

weft::dtype dtype_named(std::string_view name)
{
    // In the order of weft::dtype.
    constexpr std::string_view names[] = {"bool", "i8",  "i16",  "i32", "i64", "u8",  "u16", "u32",
                                          "u64",  "f16", "bf16", "f32", "f64", "c64", "c128"};
    const auto* const found = std::find(std::begin(names), std::end(names), name);
    if (found == std::end(names)) throw failure("unknown element type " + std::string(name));
    return static_cast<weft::dtype>(found - names);
}

tensor decode(std::string_view type, const weft::dims& shape, std::string_view hex)
{
    tensor decoded{dtype_named(type), shape, {}};
    if (hex.size() != 2 * element_count(shape) * weft::size_of(decoded.type))
        throw failure(std::to_string(hex.size()) + " hex digits do not make " + type_and_shape(decoded));
    for (std::size_t at = 0; at < hex.size(); at += 2)
    {
        const char* const digits = &hex[at];
        unsigned byte = 0;
        if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) throw failure("bad hex digits");
        decoded.bytes.push_back(static_cast<std::byte>(byte));
    }
    return decoded;
}

std::size_t element_count(const weft::dims& shape)
{
    std::size_t count = 1;
    for (const std::int64_t extent : shape) count *= static_cast<std::size_t>(extent);
    return count;
}

void require_equal(const tensor& got, const tensor& want, std::optional<double> tolerance, double slack)
{
    if (got.type != want.type || got.shape != want.shape)
        throw failure("got " + type_and_shape(got) + ", want " + type_and_shape(want));
    const std::size_t size = weft::size_of(want.type);
    for (std::size_t i = 0; i * size < want.bytes.size(); ++i)
    {
        if (std::memcmp(&got.bytes[i * size], &want.bytes[i * size], size) == 0) continue;
        if (tolerance && !is_integer(want.type) && close(value_at(got, i), value_at(want, i), *tolerance)) continue;
        if (slack > 0 && is_integer(want.type) && std::abs(value_at(got, i) - value_at(want, i)) <= slack) continue;
        throw failure("element " + std::to_string(i) + " is " + show(got, i) + ", want " + show(want, i));
    }
}
}  // namespace conformance
