// A call of top_k or bottom_k, as its strategies see it.
#pragma once

#include "weft/kernel/map/line_port.hpp"
#include "weft/kernel/rank/keys.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct rank_job
{
    line_boxes boxes;  ///< the targets are the values and the indices
    index width;       ///< of an element, once widened
    converter widen;
    converter narrow;

    index k() const noexcept { return boxes.target().axes.back().extent; }
    index lanes() const noexcept { return vector_bytes / width; }
};

/// One worker's ways to the operands. A bundle's results are written as one tile.
struct rank_ports
{
    line_port input;
    line_port values;
    line_port indices;

    static index bytes_for(const rank_job& job, const line_tiling& tiling) noexcept
    {
        const index results = tiling.count() * job.k();
        return line_port::bytes_for(job.boxes.input(), tiling, {job.width, job.widen})
               + line_port::bytes_for(job.boxes.input().width, results, {job.width, job.narrow})
               + line_port::bytes_for(width_of<index>, results, {width_of<index>, nullptr});
    }

    rank_ports(const rank_job& job, const line_tiling& tiling, byte*& memory) noexcept
        : input(job.boxes.input(), tiling, {job.width, job.widen}, memory),
          values(job.boxes.target(0), tiling, tiling.count() * job.k(), {job.width, job.narrow}, memory),
          indices(job.boxes.target(1), tiling, tiling.count() * job.k(), {width_of<index>, nullptr}, memory)
    {
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
