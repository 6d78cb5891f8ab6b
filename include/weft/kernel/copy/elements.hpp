// Copying any layout, one element at a time.
#pragma once

#include "weft/kernel/copy/widths.hpp"
#include "weft/kernel/simd/movers.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Mover>
struct copy_elements
{
    static void run(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const loop<2> rows = loops.rows;
        const loop<2> inner = loops.inner;
        const index width = loops.width;

        // When rows share cache lines, a strip of each is done in turn, so that a line is used up while it is at hand.
        const bool rows_share_lines = smaller(magnitude(rows.step[0]), magnitude(rows.step[1])) < tuning::near_step;
        const index strip = rows_share_lines && rows.extent > 1 ? tuning::element_strip : inner.extent;
        const auto each = [&](const auto move) WEFT_INLINE_LAMBDA {
            for (index first = 0; first < inner.extent; first += strip)
            {
                const index last = smaller(first + strip, inner.extent);
                for (index row = 0; row < rows.extent; ++row)
                    for (index i = first; i < last; ++i)
                        move(to + row * rows.step[0] + i * inner.step[0],
                             from + row * rows.step[1] + i * inner.step[1]);
            }
        };
        if constexpr (!Mover::within_line)
            if (width >= cache_line && width <= move_lines::long_run) return each(move_lines{width, lookahead(loops)});
        each([bytes = width](byte* target, const byte* source) { Mover::move(target, source, bytes); });
    }
};

template <index Least>
copy_kernel element_kernel(index width) noexcept
{
    return kernel_for_width<copy_elements, Least>(width);
}

inline void plan_elements(copy_job& job) noexcept
{
    job.kernel = job.kernels != nullptr ? job.kernels->elements(job.width()) : copy_elements<move_any>::run;
    if (job.count() < tuning::few_elements) return job.take_loops(job.kernel, job.outer.size() - 2);
    job.take_loops();
    auto& [rows, inner, width] = job.taken;
    if (inner.extent < tuning::short_loop && rows.extent > tuning::many_rows && width < cache_line)
        std::swap(inner, rows);
}
}  // namespace weft::kernel::inline WEFT_ISA
