// Rearranging many short rows alike. Each lane of a target row is the sum of a few loads from the source's row, each
// shuffled by a table; so any order of elements costs about as much as reading the row.
#pragma once

#include <numeric>

#include "weft/kernel/copy/job.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
class row_shuffle
{
public:
    static constexpr index most_elements = 256;
    static constexpr index widest = lane_bytes - 1;

    row_shuffle() noexcept {}  // `= default` would let {} zero the tables

    /// Element `i` of a contiguous target row comes from `source(i)` bytes into the source's. Returns false if that is
    /// no quicker than moving each. No load reaches outside the lowest and the highest element of a few rows.
    WEFT_NOINLINE bool plan(function_ref<index(index)> source_of, index count, index width,
                            const loop<2>& rows) noexcept
    {
        if (!byte_shuffle::moves_bytes || width > widest || count > most_elements) return false;

        // Adjacent short rows are taken several at a time, if possible so many that no lanes overlap.
        const index bytes = count * width;
        const index whole = lane_bytes / std::gcd(lane_bytes, bytes);
        rows_ = rows;
        times_ = round_up(larger(ceil_div(3 * lane_bytes, bytes), 2), whole * bytes <= 2 * cache_line ? whole : 1);
        const bool are_adjacent = rows.step[0] == bytes && magnitude(rows.step[1]) <= tuning::page / times_;
        times_ = are_adjacent ? smaller(smaller(times_, most_elements / count), rows.extent / together) : 1;
        if (times_ == 0 || rows.extent < together) return false;
        index sources[most_elements];
        index low = INT64_MAX;
        index high = INT64_MIN;
        for (index i = 0; i < times_ * count; ++i)
        {
            sources[i] = i < count ? source_of(i) : sources[i - count] + rows.step[1];
            low = smaller(low, sources[i]);
            high = larger(high, sources[i]);
        }
        count *= times_;
        const index reach = high - low + width;
        if (count * width < lane_bytes || reach < lane_bytes || reach > tuning::page
            || larger(-low, high) > INT16_MAX - lane_bytes)
            return false;

        terms_.truncate(0);
        const index most = smaller(count * (fits_a_lane(width) ? 1 : 2) * tuning::shuffled_loads / 8, capacity);
        last_place_ = count * width - lane_bytes;
        for (index next = 0; next < count * width; next += lane_bytes)
        {
            const index place = smaller(next, last_place_);
            index wanted[lane_bytes];
            const index* source = sources + place / width;
            for (index i = 0, within = place % width; i < lane_bytes; ++i)
            {
                wanted[i] = *source + within;
                if (++within == width) within = 0, ++source;
            }
            if (!add_terms(wanted, high + width - lane_bytes, most)) return false;
            terms_.back().ends_lane = true;
        }
        return true;
    }

    WEFT_NOINLINE void run(byte* to, const byte* from) const noexcept
    {
        using bytes = byte_batch<lane_arch>;
        const std::array step{times_ * rows_.step[0], times_ * rows_.step[1]};
        const loop<2> rows = rows_;
        const index band = together * times_;
        const index last_place = last_place_;
        const std::span<const term> terms(terms_);
        for (index next = 0; next < rows.extent; next += band)
        {
            const index row = smaller(next, rows.extent - band);
            byte* const target = to + row * rows.step[0];
            const byte* const source = from + row * rows.step[1];
            bytes sums[together];
            unrolled<together>([&](std::size_t i) { sums[i] = bytes(0); });
            index lane = 0;
            for (const term& part : terms)
            {
                const auto table = load<bytes>(part.table);
                const byte* const first = source + part.offset;
                unrolled<together>([&](std::size_t i) {
                    sums[i] |= shuffle_lanes(load<bytes>(first + static_cast<index>(i) * step[1]), table);
                });
                if (!part.ends_lane) continue;
                byte* const place = target + smaller(std::exchange(lane, lane + lane_bytes), last_place);
                unrolled<together>([&](std::size_t i) {
                    store_at(place + static_cast<index>(i) * step[0], std::exchange(sums[i], bytes(0)));
                });
            }
        }
    }

private:
    static constexpr index capacity = 112;
    static constexpr index together = 4;  ///< rows that share each fetch of a table

    struct term
    {
        std::uint8_t table[lane_bytes];
        std::int16_t offset;
        bool ends_lane;
    };

    /// Adds the loads for one lane, each from the lowest byte still `wanted`, and none later than `last`.
    bool add_terms(index (&wanted)[lane_bytes], index last, index most) noexcept
    {
        constexpr index done = INT16_MAX;
        for (;;)
        {
            index first = done;
            for (const index source : wanted) first = smaller(first, source);
            if (first == done) return true;
            if (static_cast<index>(terms_.size()) == most) return false;
            first = smaller(first, last);
            term next{{}, static_cast<std::int16_t>(first), false};
            for (index i = 0; i < lane_bytes; ++i)
            {
                const bool is_near = wanted[i] - first < lane_bytes;
                next.table[i] = static_cast<std::uint8_t>(is_near ? wanted[i] - first : 0x80);
                wanted[i] = is_near ? done : wanted[i];
            }
            terms_.push_back(next);
        }
    }

    loop<2> rows_;
    index times_;
    index last_place_;
    fixed_list<term, capacity> terms_;
};

/// How many loops lie outside the job's short rows, or 0 if it has none. A row takes in loops while it stays contiguous
/// in the target, until it fills a lane, uses up the source's cache lines, and has enough others beside it.
inline std::size_t loops_over_rows(const copy_job& job) noexcept
{
    const std::size_t closest = job.closest_in_source();
    std::size_t found = 0;
    index elements = 1;
    for (std::size_t level = job.outer.size() - 1; level > 0; --level)
    {
        const auto [extent, step] = job.outer[level];
        if (step[0] != elements * job.width() || extent > row_shuffle::most_elements / elements) break;
        elements *= extent;
        const index rows = job.outer[level - 1].extent;
        if (elements * job.width() < lane_bytes || level > closest) continue;
        if (found == 0 || rows > job.outer[found - 1].extent) found = level;
        if (rows >= tuning::shuffled_copy_rows / 2) break;
    }
    return found;
}

/// Whether the job's rows can be shuffled, which only making the `tables` shows. Unless it `is_forced`, there must be
/// enough of them to repay that.
WEFT_NOINLINE inline bool fit_row_shuffle(row_shuffle& tables, const copy_job& job, bool is_forced) noexcept
{
    const std::size_t outside = job.width() <= row_shuffle::widest ? loops_over_rows(job) : 0;
    if (outside == 0) return false;
    index rows = 1;
    for (std::size_t level = 0; level < outside; ++level) rows *= job.outer[level].extent;
    if (!is_forced && rows < tuning::shuffled_copy_rows) return false;

    index sources[row_shuffle::most_elements];
    sources[0] = 0;
    index count = 1;
    for (std::size_t level = job.outer.size(); level-- > outside;)
        count = repeat_offsets(sources, count, job.outer[level].extent, job.outer[level].step[1]);
    return tables.plan([&](index i) { return sources[i]; }, count, job.width(), job.outer[outside - 1]);
}

inline void plan_row_shuffle(copy_job& job) noexcept { job.outer.truncate(loops_over_rows(job) - 1); }
}  // namespace weft::kernel::inline WEFT_ISA
