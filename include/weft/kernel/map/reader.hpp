// The element-wise kernels as the other families use them, to read an expression a part at a time.
#pragma once

#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/map/api.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The working memory of `map_here` for `count` boxes of any shape, together `widths` bytes wide.
index map_bytes(index count, index widths, index block) noexcept;

/// `map` on this thread, for boxes that do not overlap, or only element for element.
void map_here(std::span<strided> boxes, const row_function& function, byte* memory);

/// One worker's way to copy or compute parts of a source into a buffer. It allocates nothing.
class source_reader
{
public:
    static index bytes_for(const source& input) noexcept
    {
        const auto count = static_cast<index>(input.boxes.size()) + 1;
        if (input.function == nullptr) return room_for<strided>(count);
        index widths = input.width;
        for (const strided& box : input.boxes) widths += box.width;
        return room_for<strided>(count) + map_bytes(count, widths, input.function->block);
    }

    source_reader(const source& input, byte* memory) noexcept
        : input_(input),
          boxes_(carve<strided>(memory, static_cast<index>(input.boxes.size()) + 1), input.boxes.size() + 1),
          memory_(memory)
    {
    }

    /// Copies of the source's boxes, for the caller to narrow or rearrange, all alike, before each `read`.
    std::span<strided> begin_part() noexcept
    {
        for (std::size_t i = 0; i < input_.boxes.size(); ++i) boxes_[i + 1] = input_.boxes[i];
        return boxes_.subspan(1);
    }

    /// Writes that part to `to`, which has its shape and is not empty.
    void read(const strided& to)
    {
        if (input_.function == nullptr) return copy_here(to, boxes_[1]);
        boxes_[0] = to;
        simplify(boxes_);
        map_here(boxes_, *input_.function, memory_);
    }

private:
    const source& input_;
    std::span<strided> boxes_;
    byte* memory_;
};
}  // namespace weft::kernel::inline WEFT_ISA
