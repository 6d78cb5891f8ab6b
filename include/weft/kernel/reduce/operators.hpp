// The ways in which a reduction joins vectors. Each is made from the bits that it is to flip.
#pragma once

#include "weft/kernel/simd/joins.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
struct reduced_sum : sum<T>
{
    explicit reduced_sum(std::uint64_t /*flipped_bits*/) noexcept {}

    /// Adding -0 changes nothing, where adding +0 would change -0.
    static batch<T> identity() noexcept { return static_cast<T>(-0.0); }
};

template <class T>
struct reduced_product : as_stored<T>
{
    explicit reduced_product(std::uint64_t /*flipped_bits*/) noexcept {}

    static batch<T> identity() noexcept { return T{1}; }
    static batch<T> join(const batch<T>& next, const batch<T>& so_far) noexcept { return so_far * next; }
};

/// In each pair of lanes, `Real` and `Imaginary` pick a part of the first vector (0 or 1) or of the second (2 or 3).
template <int Real, int Imaginary>
constexpr int part_pick(int i, int count) noexcept
{
    const int part = i % 2 == 0 ? Real : Imaginary;
    return i / 2 * 2 + part % 2 + part / 2 * count;
}

/// The parts stay interleaved.
template <class T>
struct reduced_product<std::complex<T>> : as_stored<T>
{
    explicit reduced_product(std::uint64_t /*flipped_bits*/) noexcept {}

    static batch<T> identity() noexcept { return parts<0, 3>(T{1}, T{0}); }

    static batch<T> join(const batch<T>& a, const batch<T>& b) noexcept
    {
        return a * parts<0, 0>(b, b) + parts<3, 0>(a, -a) * parts<1, 1>(b, b);
    }

private:
    template <int Real, int Imaginary>
    static batch<T> parts(const batch<T>& a, const batch<T>& b) noexcept
    {
        return shuffled<width_of<T>, part_pick<Real, Imaginary>>(a, b);
    }
};

/// A maximum of elements with some bits inverted. The sign bit turns signed integers into unsigned ones, or reverses
/// the order of floats; all the bits reverse the order of integers.
template <class T>
class flipped_maximum : public maximum<T>
{
public:
    using values = maximum<T>::values;

    explicit flipped_maximum(std::uint64_t bits) noexcept
        : bits_(xsimd::bitwise_cast<typename values::value_type>(batch<std::uint64_t>(bits)))
    {
    }

    values enter(const values& stored) const noexcept { return maximum<T>::enter(stored ^ bits_); }
    values leave(const values& joined) const noexcept { return maximum<T>::leave(joined) ^ bits_; }

private:
    values bits_;
};

/// The maximum that one instruction gives, which may lose a NaN.
template <class T>
struct plain_maximum
{
    static batch<T> join(const batch<T>& a, const batch<T>& b) noexcept { return (xsimd::max)(a, b); }
};

/// Joins `Count` vectors that lie `step` bytes apart as a balanced tree, in the way of `Join`.
template <index Count, class Op, class Join = Op>
WEFT_INLINE inline typename Op::values join_tree(const Op& op, const byte* from, index step) noexcept
{
    if constexpr (Count == 1) return op.enter(load<typename Op::values>(from));
    else
        return Join::join(join_tree<Count / 2, Op, Join>(op, from + Count / 2 * step, step),
                          join_tree<Count / 2, Op, Join>(op, from, step));
}

/// The same for `tuning::joined_vectors` of them.
template <class Op>
WEFT_INLINE inline typename Op::values join_group(const Op& op, const byte* from, index step) noexcept
{
    return join_tree<tuning::joined_vectors>(op, from, step);
}

/// Showing that there is no NaN takes a third of what it costs to keep one through each comparison.
template <std::floating_point T>
WEFT_INLINE inline batch<T> join_group(const flipped_maximum<T>& op, const byte* from, index step) noexcept
{
    using order = flipped_maximum<T>;
    batch<T> best = join_tree<tuning::joined_vectors, order, plain_maximum<T>>(op, from, step);
    xsimd::batch_bool<T, arch> has_nan(false);
    unrolled<tuning::joined_vectors>([&](std::size_t i) WEFT_INLINE_LAMBDA {
        has_nan = or_is_nan<T>(has_nan, join_tree<1>(op, from + static_cast<index>(i) * step, 0));
    });
    if (xsimd::any(has_nan)) [[unlikely]]
    {
        WEFT_UNROLL(1)
        for (index i = 0; i < tuning::joined_vectors; ++i)
            best = order::join(join_tree<1>(op, from + i * step, 0), best);
    }
    return best;
}
}  // namespace weft::kernel::inline WEFT_ISA
