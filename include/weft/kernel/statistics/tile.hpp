// Some whole lines, as the algorithms see them: a few blocks, and room for numbers about each line.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/statistics/loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
enum class block_use : std::uint8_t
{
    input,   ///< only `x` is read
    output,  ///< only `out` is read and written
    all
};

struct line_group
{
    /// The arrays of the working type, and those of doubles, that `memory` has.
    static constexpr index arrays = 6;
    static constexpr index totals = 2;

    static constexpr index bytes_for(index lines) noexcept { return (arrays + totals) * room_for<double>(lines); }

    index lines;
    index blocks;
    index terms;        ///< in each line
    bool keeps_output;  ///< what is stored in a block's `out` stays there
    double number;      ///< as in `statistic_arguments`
    byte* memory;
    function_ref<const line_block&(index number, block_use)> read;
    function_ref<void()> write;  ///< delivers the `out` of the last block that was read

    /// A statistic that reduces leaves its results in the first.
    template <class T>
    T* array(index i) const noexcept
    {
        return reinterpret_cast<T*>(memory + i * room_for<double>(lines));
    }

    double* total(index i) const noexcept { return array<double>(arrays + i); }
};

using line_algorithm = void (*)(const line_group&);
}  // namespace weft::kernel::inline WEFT_ISA
