#include "support/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace support
{
wide count_of(const dims& shape)
{
    wide count = 1;
    for (const i64 extent : shape) count = std::min(count * std::max<i64>(extent, 0), wide{1} << 63);
    return count;
}

bool is_countable(const dims& shape)
{
    dims filled;
    for (const i64 extent : shape) filled.push_back(std::max<i64>(extent, 1));
    return count_of(filled) <= INT64_MAX / 16;
}

i64 extent_of(wide value)
{
    require(value >= 0 && value <= INT64_MAX);
    return static_cast<i64>(value);
}

std::size_t axis_of(i64 axis, std::size_t rank)
{
    require(axis >= -to_i64(rank) && axis < to_i64(rank));
    return to_size(axis < 0 ? axis + to_i64(rank) : axis);
}

dims axes_of(const dims& axes, std::size_t rank)
{
    dims counted;
    for (const i64 axis : axes)
    {
        require(!contains(counted, axis_of(axis, rank)));
        counted.push_back(to_i64(axis_of(axis, rank)));
    }
    return counted;
}

bool contains(const dims& list, std::size_t value) { return std::count(list.begin(), list.end(), to_i64(value)) > 0; }

dims part(const dims& list, std::size_t first, std::size_t last) { return {list.begin() + first, list.begin() + last}; }

dims joined(const dims& front, const dims& back)
{
    dims both = front;
    for (const i64 value : back) both.push_back(value);
    return both;
}

dims with_inserted(const dims& list, std::size_t place, i64 value)
{
    return joined(joined(part(list, 0, place), {value}), part(list, place, list.size()));
}

dims picked(const dims& list, const dims& places)
{
    dims chosen;
    for (const i64 place : places) chosen.push_back(list[to_size(place)]);
    return chosen;
}

dims without(const dims& list, const dims& places)
{
    dims rest;
    for (std::size_t i = 0; i < list.size(); ++i)
        if (!contains(places, i)) rest.push_back(list[i]);
    return rest;
}

dims iota(std::size_t count)
{
    dims numbers;
    while (numbers.size() < count) numbers.push_back(to_i64(numbers.size()));
    return numbers;
}

tensor::tensor(const element& element_type, const dims& extents) : type(&element_type), shape(extents)
{
    require(shape.size() <= 64);
    for (const i64 extent : shape) require(extent >= 0);
    require(count_of(shape) <= INT64_MAX);
    if (count_of(shape) > most_elements || !is_countable(shape)) throw too_big();
    bytes.resize(static_cast<std::size_t>(count_of(shape)) * type->width);
}

namespace
{
bool alike(double got, double want, double tolerance)
{
    if (std::isnan(want)) return std::isnan(got);
    return got == want || (std::isfinite(want) && std::abs(got - want) <= tolerance * (1 + std::abs(want)));
}

bool alike(const element& type, const std::byte* got, const std::byte* want, match how)
{
    if (std::memcmp(got, want, type.width) == 0) return true;
    if (how == match::resampling && type.is_integer) return std::abs(type.load(got) - type.load(want)) <= 1;
    if (how == match::bits || type.is_integer || type.load == nullptr) return false;
    // A 16-bit float is summed in float and rounded once, so it is off by one step at most.
    const double steps = type.width == 2 ? 1 : 256;
    // A coordinate is a double, so far along an axis its fraction, and so every weight, has that many fewer bits.
    const double least = how == match::resampling ? 0x1p-32 : 0;
    const double tolerance = how != match::values ? std::max(steps * type.epsilon, least) : 0;
    const number a = type.load(got);
    const number b = type.load(want);
    return alike(a.real(), b.real(), tolerance) && alike(a.imag(), b.imag(), tolerance);
}

void print(std::ostream& text, const element& type, const std::byte* value)
{
    if (type.load != nullptr) text << type.load(value) << ' ';
    text << "0x" << std::hex;
    for (std::size_t i = type.width; i-- > 0;)
        text << std::to_integer<int>(value[i] >> 4) << std::to_integer<int>(value[i] & std::byte{15});
    text << std::dec;
}
}  // namespace

std::string difference(const tensor& got, const tensor& want, match how)
{
    if (got.shape != want.shape) return "shape " + to_string(got.shape) + " should be " + to_string(want.shape);
    if (got.type != want.type) return std::string(got.type->name) + " should be " + std::string(want.type->name);
    if (got.bytes == want.bytes) return {};
    for (i64 i = 0; i < want.count(); ++i)
    {
        if (alike(*want.type, got.at(i), want.at(i), how)) continue;
        std::ostringstream text;
        text << "element " << i << " of " << to_string(want.shape) << " is ";
        print(text, *want.type, got.at(i));
        text << " but should be ";
        print(text, *want.type, want.at(i));
        return text.str();
    }
    return {};
}
}  // namespace support
