// Reducing across contiguous rows. A few rows at a time stream past a row of totals in the first-level cache.
#pragma once

#include "weft/kernel/reduce/operators.hpp"
#include "weft/kernel/reduce/plan.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The most rows in a leaf.
inline constexpr index most_crossed_rows = tuning::longest_chain * tuning::joined_vectors;

/// The first `bytes` bytes at `from`, as `load_first` gives them, but from a whole vector if that `is_readable`.
/// Whatever lies after them could raise a floating-point exception.
template <class Values>
WEFT_INLINE inline Values load_masked(const void* from, index bytes, bool is_readable = true) noexcept
{
    static constexpr std::int64_t ramp[] = {-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0};
    if (!is_readable) [[unlikely]]
        return load_first<Values>(from, bytes);
    return load<Values>(from) & load<Values>(reinterpret_cast<const byte*>(ramp + 8) - bytes);
}

/// Reads the ends of some rows, which fill less than a vector. The last row is `reach` bytes from the first.
template <class Values>
WEFT_INLINE inline auto end_reader(const reduce_block& block, const byte* rows, index reach) noexcept
{
    const byte* const end = displaced(rows, larger(reach, 0) + ((block.length + vector_bytes - 1) & -vector_bytes));
    const bool is_readable = reinterpret_cast<std::uintptr_t>(end) <= block.readable.end;
    return [is_readable, bytes = block.length & (vector_bytes - 1)](const byte* from)
               WEFT_INLINE_LAMBDA { return load_masked<Values>(from, bytes, is_readable); };
}

/// `to` may be the first row.
template <class Op>
WEFT_FLATTEN void reduce_across(byte* to, const reduce_block& given) noexcept
{
    using values = Op::values;
    constexpr index group = tuning::joined_vectors;
    const reduce_block block = given;
    const Op op(block.flipped_bits);
    const index whole = block.length / vector_bytes * vector_bytes;
    const index groups = block.rows.extent / group;
    for (index plane = 0; plane < block.planes.extent; ++plane, to += block.length)
        for (index first = 0; first * group < block.rows.extent; ++first)
        {
            // The rows of a group are far apart, and each is followed by one of the next group. That makes a few long
            // streams, which memory delivers sooner than one.
            const bool is_full = first < groups;
            const index count = is_full ? group : block.rows.extent - groups * group;
            const index step = (is_full ? groups : 1) * block.rows.stride;
            const byte* const rows =
                block.from + plane * block.planes.stride + (is_full ? first : groups * group) * block.rows.stride;
            const auto add = [&](index at, const values& next) {
                store_at(to + at, op.leave(first == 0 ? next : Op::join(next, op.enter(load<values>(to + at)))));
            };
            const auto add_one_by_one = [&](index at, const auto& read) {
                values next = op.enter(read(rows + at));
                for (index row = 1; row < count; ++row) next = Op::join(op.enter(read(rows + row * step + at)), next);
                add(at, next);
            };
            index at = 0;
            if (is_full)
                for (; at < whole; at += vector_bytes) add(at, join_group(op, rows + at, step));
            for (constexpr index abreast = tuning::rows_abreast; at + abreast * vector_bytes <= whole;
                 at += abreast * vector_bytes)
            {
                values next[abreast];
                const auto read = [&](index row, std::size_t i) {
                    return op.enter(load<values>(rows + row * step + at + i * vector_bytes));
                };
                unrolled<abreast>([&](std::size_t i) { next[i] = read(0, i); });
                for (index row = 1; row < count; ++row)
                    unrolled<abreast>([&](std::size_t i) { next[i] = Op::join(read(row, i), next[i]); });
                unrolled<abreast>([&](std::size_t i) { add(at + static_cast<index>(i) * vector_bytes, next[i]); });
            }
            for (; at < whole; at += vector_bytes)
                add_one_by_one(at, [](const byte* from) { return load<values>(from); });
            if (at < block.length) add_one_by_one(at, end_reader<values>(block, rows, (count - 1) * step));
        }
}

inline bool can_reduce_across(const reduce_job& job) noexcept
{
    return job.is_direct() && job.last_kept().stride == job.op.width;
}

/// A leaf is a strip of at most `most_rows` rows, or where rows are short, those of several planes.
inline reduce_plan plan_across_rows(const reduce_job& job, index most_rows = most_crossed_rows) noexcept
{
    const axis_pieces leaves(job.x(), job.kept_axes, job.x().rank(), most_rows, 1);
    const index in_planes = larger(job.last_kept().extent, tuning::reduced_leaf / (leaves.size * job.op.width));
    return {
        reduce_strategy::across_rows, {job.x(), 0, job.kept_axes, smaller(most_results(job.op), in_planes), 2}, leaves};
}
}  // namespace weft::kernel::inline WEFT_ISA
