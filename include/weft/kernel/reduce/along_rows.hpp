// Reducing along contiguous rows. Each row is joined into one vector, and then the lanes of many rows are joined at
// once, so that a short row pays for two shuffles and not for a whole ladder of them.
#pragma once

#include "weft/kernel/reduce/operators.hpp"
#include "weft/kernel/reduce/plan.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The bytes of a row that one tree joins, and those that one running total takes.
inline constexpr index row_tree_bytes = tuning::joined_vectors * vector_bytes;
inline constexpr index row_run_bytes = tuning::longest_chain * row_tree_bytes;

/// Joins the whole vectors in `bytes` bytes into `total`.
template <class Op>
WEFT_INLINE inline typename Op::values join_vectors(const Op& op, typename Op::values total, const byte* from,
                                                    index bytes) noexcept
{
    index at = 0;
    for (; at + row_tree_bytes <= bytes; at += row_tree_bytes)
        total = Op::join(join_group(op, from + at, vector_bytes), total);
    for (; at + 2 * vector_bytes <= bytes; at += 2 * vector_bytes)
        total = Op::join(join_tree<2>(op, from + at, vector_bytes), total);
    return at < bytes ? Op::join(join_tree<1>(op, from + at, 0), total) : total;
}

/// Joins `bytes` bytes, a whole number of trees, from each of several places `step` apart. The totals are `spacing`
/// apart.
template <class Op>
WEFT_FLATTEN WEFT_NOINLINE void join_streams(const Op op, const byte* from, index step, index bytes,
                                             typename Op::values* totals, index spacing) noexcept
{
    constexpr index streams = tuning::row_streams;
    for (index start = 0; start < bytes; start += row_run_bytes)
    {
        typename Op::values runs[streams];
        unrolled<streams>([&](std::size_t i) { runs[i] = Op::identity(); });
        for (index at = start; at < smaller(start + row_run_bytes, bytes); at += row_tree_bytes) WEFT_UNROLL(1)
        for (index i = 0; i < streams; ++i)
            runs[i] = Op::join(join_group(op, from + i * step + at, vector_bytes), runs[i]);
        for (index i = 0; i < streams; ++i)
            totals[i * spacing] = start == 0 ? runs[i] : Op::join(runs[i], totals[i * spacing]);
    }
}

/// As `zip_pick`, for groups of `Words` elements across the whole vector.
template <int Words, int Half>
constexpr int group_zip_pick(int i, int count) noexcept
{
    return Half * count / 2 + i / (2 * Words) * Words + i % Words + i / Words % 2 * count;
}

/// Alternates groups of `Width` bytes from one half of `a` and of `b`, within 16-byte lanes while they fit.
template <index Width, int Half, class Batch>
WEFT_INLINE inline Batch zip_groups(const Batch& a, const Batch& b) noexcept
{
    if constexpr (Width < lane_bytes) return zip<Width, Half, lane_bytes>(a, b);
    else return shuffled<8, group_zip_pick<Width / 8, Half>>(a, b);
}

/// Joins the two halves of `a`, and those of `b`. The results alternate in groups of `Width` bytes.
template <class Op, index Width>
WEFT_INLINE inline typename Op::values join_halves(const typename Op::values& a, const typename Op::values& b) noexcept
{
    return Op::join(zip_groups<Width, 1>(a, b), zip_groups<Width, 0>(a, b));
}

/// How many rows have their lanes joined together. Their results are whole vectors, of any type.
inline constexpr index packed_rows = 64;

/// Joins the groups of `Width` bytes within each of `count` vectors, and stores the results next to each other. Each
/// round halves the number of vectors. There is room for one more.
template <index Width, class Op>
WEFT_INLINE inline void store_joined_lanes(const Op& op, byte* to, typename Op::values* rows, index count) noexcept
{
    if constexpr (Width == vector_bytes)
        for (index i = 0; i < count; ++i) store_at(to + i * vector_bytes, op.leave(rows[i]));
    else
    {
        rows[count] = Op::identity();
        const index pairs = (count + 1) / 2;
        for (index i = 0; i < pairs; ++i) rows[i] = join_halves<Op, Width>(rows[2 * i], rows[2 * i + 1]);
        store_joined_lanes<2 * Width>(op, to, rows, pairs);
    }
}

/// Elements are `Width` bytes wide, which is two lanes for a complex number.
template <class Op, index Width>
WEFT_FLATTEN void reduce_along(byte* to, const reduce_block& given) noexcept
{
    using values = Op::values;
    constexpr index streams = tuning::row_streams;
    const reduce_block block = given;
    const Op op(block.flipped_bits);
    const values nothing = op.leave(Op::identity());
    const index whole = block.length / vector_bytes * vector_bytes;
    const index trees = whole / row_tree_bytes * row_tree_bytes;

    // Streams also cut a row into runs. Where it is one run anyway, only main memory repays them.
    const bool is_cached = block.input_bytes <= tuning::last_level_cache;
    const index part = is_cached && whole <= row_run_bytes ? 0 : whole / (streams * row_tree_bytes) * row_tree_bytes;
    const vector_part tail(whole, block.length);
    values rows[packed_rows + 1];
    for (index first = 0; first < block.rows.extent; first += packed_rows)
    {
        const index count = smaller(packed_rows, block.rows.extent - first);
        const byte* const from = block.from + first * block.rows.stride;

        // The streams are whole rows. In a row that is left over, they are its parts.
        const index spacing = part == 0 ? 0 : count / streams;
        for (index i = 0; i < spacing; ++i)
            join_streams(op, from + i * block.rows.stride, spacing * block.rows.stride, trees, rows + i, spacing);
        for (index i = 0; i < count; ++i)
        {
            const byte* const row = from + i * block.rows.stride;
            const bool is_streamed = i < spacing * streams;
            const index done = is_streamed ? trees : streams * part;
            values total = Op::identity();
            if (whole < block.length) total = op.enter(tail.read(row + whole, block.readable, nothing));
            total = join_vectors(op, total, row + done, whole - done);
            if (is_streamed) total = Op::join(total, rows[i]);
            else if (part > 0)
            {
                values parts[streams];
                join_streams(op, row, part, part, parts, 1);
                for (const values& next : parts) total = Op::join(next, total);
            }
            rows[i] = total;
        }
        store_joined_lanes<Width>(op, to + first * Width, rows, count);
    }
}

inline bool can_reduce_along(const reduce_job& job) noexcept
{
    return job.is_direct() && job.last_reduced().stride == job.op.width;
}

/// A leaf is a stretch of each of some rows.
inline reduce_plan plan_along_rows(const reduce_job& job) noexcept
{
    constexpr index longest = tuning::longest_chain * row_run_bytes;
    const axis_pieces leaves(job.x(), job.kept_axes, job.x().rank(), longest / job.op.width, 1);
    const index fitting = tuning::reduced_leaf / (leaves.size * job.op.width);
    const index rows = smaller(most_results(job.op), round_up(fitting, tuning::row_streams));
    return {reduce_strategy::along_rows, {job.x(), 0, job.kept_axes, rows, 1}, leaves};
}
}  // namespace weft::kernel::inline WEFT_ISA
