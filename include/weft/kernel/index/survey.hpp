// Checking indices in bulk.
#pragma once

#include "weft/kernel/box/overlap.hpp"
#include "weft/kernel/index/api.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Whether every value is from `low` to `high`, where `low <= 0`. Ranges wider than 2^63 may get a false no.
inline bool all_inside(const index* values, index count, index low, index high) noexcept
{
    // A value outside makes one of two differences negative, which takes no 64-bit comparison to see.
    using words = batch<std::uint64_t>;
    const auto signs_of = [=]<class Word>(Word value) {
        return (value - Word(static_cast<std::uint64_t>(low))) | (Word(static_cast<std::uint64_t>(high)) - value);
    };
    words signs(0);
    index i = 0;
    constexpr index step = 4 * lanes_of<index>;
    for (; i + step <= count; i += step)
    {
        const auto part = [&](index k) { return signs_of(load<words>(values + i + k * lanes_of<index>)); };
        signs |= (part(0) | part(1)) | (part(2) | part(3));
    }
    std::uint64_t any = 0;
    if (i > 0)
    {
        std::uint64_t each[words::size];
        store_at(each, signs);
        for (const std::uint64_t lane : each) any |= lane;
    }
    for (; i < count; ++i) any |= signs_of(static_cast<std::uint64_t>(values[i]));
    return any >> 63 == 0;
}

WEFT_NOINLINE WEFT_KERNEL index_survey survey(const strided& indices, index_reader read, index low, index high,
                                              index plain_limit)
{
    index_survey found;
    if (indices.count() == 0) return found;
    index buffer[tuning::local_chunk];
    const auto survey_line = [&](const byte* start, dimension line) {
        for (index first = 0; first < line.extent && !found.has_offender; first += tuning::local_chunk)
        {
            const index count = smaller(tuning::local_chunk, line.extent - first);
            const index* const values = read(buffer, start + first * line.stride, line.stride, count);
            if (found.all_plain && all_inside(values, count, 0, plain_limit)) continue;
            found.all_plain = false;
            if (all_inside(values, count, low, high)) continue;
            for (index i = count; i-- > 0;)
                if (values[i] < low || values[i] > high) found = {true, values[i], false};
        }
    };
    if (indices.is_packed())
    {
        survey_line(indices.origin, {indices.count(), indices.width});
        return found;
    }
    strided box = distinct_elements(indices);
    simplify({&box, 1});
    nest<2> loops = loops_of(box, box);
    const loop<2> line = take_inner(loops);
    walk(loops, {box.origin, box.origin},
         [&](std::array<byte*, 2> at) { survey_line(at[0], {line.extent, line.step[0]}); });
    return found;
}
}  // namespace weft::kernel::inline WEFT_ISA
