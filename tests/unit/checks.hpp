// What the unit tests share: running drivers on seeds, and turning tensors and refusals into text to compare.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>

#include <doctest/doctest.h>

#include "support/drivers.hpp"
#include "support/typed.hpp"

namespace support
{
inline constexpr i64 huge = i64{1} << 40;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float quiet_nan = std::numeric_limits<float>::quiet_NaN();

/// Runs `count` trials, on the seeds from `first_seed` on. The first mismatch fails the test.
tally run_trials(driver run, const settings& limits, int count, int first_seed = 0);

/// Runs trials on small, medium and large tensors, and with spoiled arguments. `weight` multiplies their number.
void check_against_reference(driver run, int weight = 1);

/// The shape and then the elements in row-major order: "[2, 2] 1 2 3 4".
std::string text_of(const tensor& x);

template <class T>
[[gnu::noinline]] std::string text_of(const weft::view<T>& x)
{
    return text_of(elements_of(x).read());
}

template <class T>
[[gnu::noinline]] std::string text_of(const xt::xarray<T>& x)
{
    return text_of(copy_of(x));
}

/// The sum of the products of two real tensors' elements, as a scalar.
tensor inner_product(const tensor& a, const tensor& b);

/// The kind and the message of the error that `call` throws, or "accepted".
std::string refusal_of(callback<void()> call);

/// The same for a shape rule.
template <class T>
[[gnu::noinline]] std::string verdict_of(const weft::result<T>& rule)
{
    return refusal_of([&] { static_cast<void>(rule.value()); });
}

/// A view that owns a row-major copy of `values`.
template <class T>
[[gnu::noinline]] weft::view<T> view_of(const tensor& values)
{
    const placed x(*values.type, values.shape, dense_strides(values.shape, iota(values.rank())), fence::none);
    x.write(values);
    return weft::wrap(reinterpret_cast<T*>(x.origin), x.shape, x.strides, x.block);
}

/// The given values, and zeros after them.
template <class T>
[[gnu::noinline]] weft::view<T> writable_with(const dims& shape, std::initializer_list<T> values = {})
{
    tensor x(element_of<T>, shape);
    i64 next = 0;
    for (const T value : values) element_functions<T>::set(x.at(next++), value);
    return view_of<T>(x);
}

template <class T>
[[gnu::noinline]] weft::view<const T> holding(const dims& shape, std::initializer_list<T> values = {})
{
    return writable_with<T>(shape, values);
}

inline weft::view<const float> floats(const dims& shape, std::initializer_list<float> values = {})
{
    return holding<float>(shape, values);
}
inline weft::view<const i64> positions(const dims& shape, std::initializer_list<i64> values = {})
{
    return holding<i64>(shape, values);
}

/// 1, 2, 3 and so on in row-major order.
weft::view<float> writable_counting(const dims& shape);
inline weft::view<const float> counting(const dims& shape) { return writable_counting(shape); }

/// A tensor of 16 MiB, and the most that a call may allocate if that is not in proportion to it.
inline constexpr i64 long_side = 2048;
inline constexpr std::size_t scratch_limit = std::size_t{1} << 19;
}  // namespace support

/// The kind and the message of the error that an expression throws, or "accepted".
#define WEFT_REFUSAL(...) support::refusal_of([&] { static_cast<void>(__VA_ARGS__); })
