// The calls of kernels that fill a tile, as plain data, and how to run them.
#pragma once

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct step
{
    enum class kind : std::uint8_t
    {
        copy,   ///< of the second operand to the first
        call,   ///< of the owner's `run`
        check,  ///< by the owner, of the only operand
    };

    kind does;
    const stage* owner;
    region box;  ///< of the owner, for a call
    std::size_t first_operand;
    std::size_t operands;
};

/// Runs steps. It allocates only for one with more operands than any before.
class step_runner
{
public:
    void make_room(std::size_t operands)
    {
        if (boxes_.size() < operands) boxes_.resize(operands);
    }

    void run(const step& next, const place* operands, std::byte* const* memories)
    {
        make_room(next.operands);
        const std::span boxes(boxes_.data(), next.operands);
        operands += next.first_operand;
        for (std::size_t i = 0; i < boxes.size(); ++i) operands[i].locate_at(boxes[i], memories[operands[i].slot]);
        if (next.does == step::kind::copy) kernel::copy(boxes[0], boxes[1]);
        else if (next.does == step::kind::call) next.owner->run(next.box, boxes);
        else next.owner->check(boxes[0]);
    }

private:
    std::vector<strided> boxes_;
};

/// How a place lies in memory: as so many runs of so many bytes each.
struct memory_runs
{
    double count;
    index bytes;
};

/// A run goes on across gaps of up to `gap` bytes.
inline memory_runs runs_of(const place& box, index gap) noexcept
{
    kernel::dimension sorted[max_rank + 2];
    std::size_t rank = 0;
    for (std::size_t axis = box.rank(); axis-- > 0;)
    {
        const kernel::dimension next{box.shape[axis], magnitude(box.strides[axis])};
        if (next.stride == 0) continue;
        std::size_t slot = rank++;
        for (; slot > 0 && sorted[slot - 1].stride > next.stride; --slot) sorted[slot] = sorted[slot - 1];
        sorted[slot] = next;
    }
    memory_runs runs{1, box.width};
    for (const auto [extent, stride] : std::span(sorted, rank))
    {
        if (stride - gap <= runs.bytes) runs.bytes += (extent - 1) * stride;
        else runs.count *= static_cast<double>(extent);
    }
    return runs;
}
}  // namespace weft::detail::inline WEFT_ISA
