// The inner loops of the tiles. Each makes whole rows out of other whole rows, so every lane has the same weights.
#pragma once

#include "weft/kernel/simd/joins.hpp"
#include "weft/kernel/simd/long_sums.hpp"
#include "weft/kernel/simd/working.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Makes `outputs` rows of `length` elements, which is at least a vector of the working type.
struct row_pass
{
    byte* to;
    index to_step;
    const byte* from;  ///< where row 0 would be
    index from_step;
    index length;
    index outputs;
    index taps;                  ///< entries for each output, in both tables
    const std::int32_t* places;  ///< the rows to weigh, the nearest first; or a window's first row and its count
    const byte* weights;
};

/// Returns false if an output may not be finite.
using row_loop = bool (*)(const row_pass&);

/// Calls `visit(count, i)` for blocks of `count` vectors that cover a row. The last vector overlaps the one before it,
/// which is cheaper than a tail.
template <index Lanes, class Visit>
WEFT_INLINE inline void cover_in_blocks(index length, const Visit& visit) noexcept
{
    constexpr index block = tuning::resampled_vectors;
    index i = 0;
    for (; i + block * Lanes <= length; i += block * Lanes) visit(std::integral_constant<index, block>{}, i);
    for (; i < length; i += Lanes) visit(std::integral_constant<index, 1>{}, smaller(i, length - Lanes));
}

/// One of `From` and `To` is `Working`.
template <class From, class Working, class To>
void convert_row(byte* to, const byte* from, index length) noexcept
{
    for (index next = 0; next < length; next += lanes_of<Working>)
    {
        const index i = smaller(next, length - lanes_of<Working>);
        write_as<To, Working>(to + i * width_of<To>, read_as<From, Working>(from + i * width_of<From>));
    }
}

/// The mean or the maximum of each window of rows. `From` is what they are stored as.
template <class Op, class From = typename Op::values::value_type>
bool join_rows(const row_pass& given) noexcept
{
    using values = Op::values;
    using working = values::value_type;
    constexpr index lanes = lanes_of<working>;
    row_pass pass = given;
    for (; pass.outputs > 0; --pass.outputs, pass.places += 2, pass.to = displaced(pass.to, pass.to_step))
    {
        const index count = pass.places[1];
        const byte* const first = displaced(pass.from, pass.places[0] * pass.from_step);
        cover_in_blocks<lanes>(
            pass.length, [&]<index Count>(std::integral_constant<index, Count>, index i) WEFT_INLINE_LAMBDA {
                values joined[std::size_t{Count}];
                const byte* row = first + i * width_of<From>;
                const auto read = [&](std::size_t v) WEFT_INLINE_LAMBDA {
                    return Op::enter(read_as<From, working>(row + v * values::size * sizeof(From)));
                };
                unrolled<Count>([&](std::size_t v) WEFT_INLINE_LAMBDA { joined[v] = read(v); });
                const auto sum = [&](std::size_t v) -> values& { return joined[v]; };
                add_terms<Count, Op::divides>(sum, 1, count, [&](index) WEFT_INLINE_LAMBDA {
                    row += pass.from_step;
                    unrolled<Count>([&](std::size_t v)
                                    WEFT_INLINE_LAMBDA { joined[v] = Op::join(read(v), joined[v]); });
                });
                unrolled<Count>([&](std::size_t v) WEFT_INLINE_LAMBDA {
                    if constexpr (Op::divides) joined[v] = quotient(joined[v], values(static_cast<working>(count)));
                    store_at(pass.to + i * width_of<working> + v * vector_bytes, Op::leave(joined[v]));
                });
            });
    }
    return true;
}
}  // namespace weft::kernel::inline WEFT_ISA
