// A gather of a few windows that is run again and again, each time asking for the first windows of the next run.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/index/api.hpp"
#include "weft/kernel/index/move_windows.hpp"
#include "weft/kernel/index/window_plan.hpp"

namespace weft::kernel::inline WEFT_ISA
{
class bound_gather
{
public:
    bound_gather(const strided& to, const strided& from, const strided& indices, const detail::index_map& map,
                 const indexing_mode& mode, state_memory memory)
        : read_(mode.read), along_(from.axes[static_cast<std::size_t>(map.start_axes[0])]),
          limit_(along_.extent - map.window_extent(map.start_axes[0])), wrap_(mode.wraps ? along_.extent : 0)
    {
        strided in_operand = from.alike(from.origin);
        strided window = to.alike(to.origin);
        for (std::size_t axis = 0; axis < to.rank(); ++axis)
        {
            const auto [extent, step] = to.axes[axis];
            const index own = map.operand_axes[axis];
            const index operand_step = own < 0 ? 0 : from.axes[static_cast<std::size_t>(own)].stride;
            if (const index listed = map.index_axes[axis]; listed >= 0)
                add_inner(positions_,
                          {extent, {step, operand_step, indices.axes[static_cast<std::size_t>(listed)].stride}});
            else
            {
                in_operand.axes.push_back({extent, operand_step});
                window.axes.push_back({extent, step});
            }
        }
        line_ = take_inner(positions_);
        windows_.plan(in_operand, window, line_.step[0], false);
        byte* own = memory(2 * room_for<index>(2 * line_.extent));
        buffer_ = carve<index>(own, 2 * line_.extent);
        places_ = carve<index>(own, 2 * line_.extent);
    }

    void run(const bound_call& call)
    {
        byte* const* const origins = call.origins;
        byte* const* const next = call.next;
        const index ahead =
            positions_.empty() && next[1] == origins[1] ? smaller(line_.extent, tuning::most_windows_ahead) : 0;
        if (ahead > 0) list_places(places_ + line_.extent, next[2], ahead);
        walk(positions_, {origins[0], origins[1], origins[2]}, [&](const std::array<byte*, 3>& at) {
            list_places(places_, at[2], line_.extent);
            window_list list{at[1],
                             at[0],
                             places_,
                             line_.step[1] == 0 ? along_.stride : 1,
                             line_.step[0],
                             line_.extent,
                             line_.extent + ahead};
            list.is_buffer = next[0] == origins[0];
            windows_.run(list, &gather_windows);
        });
    }

private:
    /// In slices of the operand, or in bytes if each index has a batch of its own.
    void list_places(index* places, const byte* indices, index count) const
    {
        const index* const starts = read_(buffer_, indices, line_.step[2], count);
        const index wrap = wrap_;
        const index limit = limit_;
        generate<lanes_of<index>>(places, count,
                                  [=](index i) { return clamped(starts[i] + ((starts[i] >> 63) & wrap), 0, limit); });
        if (line_.step[1] == 0) return;
        for (index i = 0; i < count; ++i) places[i] = i * line_.step[1] + places[i] * along_.stride;
    }

    index_reader read_;
    dimension along_;  ///< the operand's axis that the indices move along
    index limit_;
    index wrap_;
    index* buffer_;
    index* places_;
    loop<3> line_;
    nest<3> positions_;  ///< through the windows, the operand and the indices
    window_plan windows_;
};

WEFT_KERNEL bound_kernel bind_gather(const strided& to, const strided& from, const strided& indices,
                                     const detail::index_map& map, const indexing_mode& mode, state_memory memory)
{
    return bound<bound_gather>(memory, to, from, indices, map, mode, memory);
}
}  // namespace weft::kernel::inline WEFT_ISA
