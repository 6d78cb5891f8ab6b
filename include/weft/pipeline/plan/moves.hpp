// Turning a tiny copy into a list of moves.
#pragma once

#include <bit>

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// From one offset to another. Its size is a power of two, of up to a cache line.
struct fixed_move
{
    index to;
    index from;
    index bytes;
};

/// Lists the moves of a copy. Returns false if they are too many to pay.
template <class = on_demand>
bool tabulate(std::vector<fixed_move>& moves, const place& to, const place& from)
{
    const index count = to.count();
    if (count > kernel::tuning::tabled_elements) return false;

    // Neighbours join into a run, whose last move overlaps the one before it.
    fixed_move run{0, 0, 0};
    const auto finish_run = [&] {
        const index size = smaller(static_cast<index>(std::bit_floor(at(run.bytes))), kernel::cache_line);
        for (index done = 0; done < run.bytes && moves.size() <= kernel::tuning::tabled_moves; done += size)
            moves.push_back(
                {run.to + smaller(done, run.bytes - size), run.from + smaller(done, run.bytes - size), size});
        return moves.size() <= kernel::tuning::tabled_moves;
    };
    for (index i = 0; i < count; ++i)
    {
        fixed_move next{to.offset, from.offset, to.width};
        index rest = i;
        for (std::size_t axis = to.axes.size(); axis-- > 0; rest /= to.axes[axis].extent)
        {
            next.to += rest % to.axes[axis].extent * to.axes[axis].stride;
            next.from += rest % to.axes[axis].extent * from.axes[axis].stride;
        }
        if (next.to == run.to + run.bytes && next.from == run.from + run.bytes) run.bytes += to.width;
        else if (finish_run()) run = next;
        else return false;
    }
    return finish_run();
}
}  // namespace weft::detail::inline WEFT_ISA
