// A reduction with its element types hidden: a few loops, and boxes whose axes have been sorted and fused.
#pragma once

#include "weft/kernel/box/overlap.hpp"
#include "weft/kernel/map/row_function.hpp"
#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Contiguous rows, as the loops take them. Steps and lengths are in bytes.
struct reduce_block
{
    const byte* from = nullptr;
    dimension planes{1, 0};  ///< only a loop across rows takes more than one
    dimension rows{1, 0};
    index length = 0;
    address_range readable{0, UINTPTR_MAX};  ///< where a vector that overhangs a row may be loaded whole

    std::uint64_t flipped_bits = 0;  ///< as in `reduce_kernels`
    index input_bytes = 0;           ///< of all the memory that the block is a part of; 0 for a buffer
    index first_place = 0;           ///< of the block along the reduced axis
    index capacity = 0;              ///< how many results the target has room for
};

/// Writes a block's results next to each other, and perhaps a vector's worth of rubbish after them.
using reduce_loop = void (*)(byte* to, const reduce_block& block);

/// The steps from stored elements to results. A null converter is a step that these types do not need.
struct reduce_kernels
{
    index width = 0;        ///< of the elements that `along` and `across` work on
    index total_width = 0;  ///< of the partial results that `merge` works on

    converter enter = nullptr;
    reduce_loop along = nullptr;        ///< one result for each row
    reduce_loop along_short = nullptr;  ///< the same for rows of a few vectors
    reduce_loop across = nullptr;       ///< one result for each column of each plane
    converter promote = nullptr;
    reduce_loop merge = nullptr;  ///< joins two rows of partial results, the earlier first
    void (*adjust)(byte* to, const byte* totals, index bytes, index terms) = nullptr;  ///< `to` may be `totals`
    converter leave = nullptr;

    /// Whether these partial results are final, whatever is still to come.
    bool (*are_settled)(const byte* totals, index count) = nullptr;

    /// The loops see each word with these bits inverted, which lets one maximum serve both signs and both directions.
    std::uint64_t flipped_bits = 0;

    bool locates = false;  ///< the results are places along the one reduced axis, so its direction matters
    bool starts_at_end = false;
    bool keeps_order = false;  ///< the terms of each result stay in row-major order
};

/// The kept axes come first, at least two of them, and then at least one reduced axis. Each group is in the order of
/// the input's memory, but for reduced axes that `op.keeps_order`.
class reduce_job
{
public:
    static index bytes_for(const source& given) noexcept
    {
        return room_for<strided>(static_cast<index>(given.boxes.size()) + 1);
    }

    /// `result` has the input's rank, with an extent of 1 on the reduced axes. The boxes are kept at `place`.
    WEFT_NOINLINE reduce_job(const strided& result, const source& given, const reduce_kernels& kernels,
                             byte* place) noexcept
        : op(kernels), input(given)
    {
        const std::size_t count = given.boxes.size() + 1;
        boxes_ = {carve<strided>(place, static_cast<index>(count)), count};
        input.boxes = boxes_.subspan(1);
        for (std::size_t i = 1; i < count; ++i) boxes_[i] = given.boxes[i - 1];

        // Broadcast to the input's shape, the result has a stride of 0 on the reduced axes and on no others.
        strided& target = boxes_[0] = result;
        for (std::size_t axis = 0; axis < target.rank(); ++axis)
            if (target.axes[axis].extent == 1) target.axes[axis] = {x().axes[axis].extent, 0};
        sort_axes();
        fuse_axes(boxes_);

        while (kept_axes < target.rank() && !is_reduced(kept_axes)) ++kept_axes;
        if (kept_axes == target.rank()) add_axis(kept_axes);
        for (; kept_axes < 2; ++kept_axes) add_axis(0);
        target.axes.truncate(kept_axes);
        terms = x().count() / target.count();
    }

    const strided& out() const noexcept { return boxes_[0]; }

    /// The input, or the first operand of its function.
    const strided& x() const noexcept { return boxes_[1]; }

    /// Moves the result, and an input that is in memory.
    void place_at(byte* result, byte* first) noexcept
    {
        boxes_[0].origin = result;
        boxes_[1].origin = first;
    }

    const dimension& last_kept() const noexcept { return x().axes[kept_axes - 1]; }
    const dimension& last_reduced() const noexcept { return x().axes.back(); }

    /// The size of the input, or as near as an `index` comes.
    index input_bytes() const noexcept { return smaller(x().count(), detail::max_size / input.width) * input.width; }

    /// Whether the loops can read the input where it is.
    bool is_direct() const noexcept { return input.function == nullptr && op.enter == nullptr; }

    /// How far a step along an axis moves through the operands. One that does not move counts as the longest.
    std::uint64_t distance(std::size_t axis) const noexcept
    {
        std::uint64_t total = 0;
        for (const strided& box : input.boxes) total += static_cast<std::uint64_t>(magnitude(box.axes[axis].stride));
        return total == 0 ? UINT64_MAX : total;
    }

    const reduce_kernels& op;
    source input;
    std::size_t kept_axes = 0;
    index terms = 1;  ///< in each result

private:
    bool is_reduced(std::size_t axis) const noexcept { return out().axes[axis].stride == 0; }

    bool belongs_before(std::size_t axis, std::size_t other) const noexcept
    {
        if (is_reduced(axis) != is_reduced(other)) return is_reduced(other);
        return !(op.keeps_order && is_reduced(axis)) && distance(axis) > distance(other);
    }

    void sort_axes() noexcept
    {
        for (std::size_t axis = 0; axis < out().rank(); ++axis)
        {
            const auto [extent, stride] = x().axes[axis];
            if ((op.locates || op.keeps_order) && is_reduced(axis) ? op.starts_at_end : stride < 0)
                for (strided& box : boxes_) box.narrow(axis, extent - 1, extent, -1);
            for (std::size_t at = axis; at > 0 && belongs_before(at, at - 1); --at)
                for (strided& box : boxes_) std::swap(box.axes[at - 1], box.axes[at]);
        }
    }

    void add_axis(std::size_t axis) noexcept
    {
        for (strided& box : boxes_) box.axes.insert(axis, {1, 0});
    }

    std::span<strided> boxes_;
};
}  // namespace weft::kernel::inline WEFT_ISA
