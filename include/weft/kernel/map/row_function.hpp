// An element-wise function as the kernels see it: a loop over contiguous rows.
#pragma once

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel
{
/// An operand's rows in one tile.
struct operand_rows
{
    byte* first;
    index row_step;
    index step;  ///< the element's width, or 0 if a row is one block of equal elements that is read again and again

    /// If not 0, the loop asks for the memory that lies so far from what it writes. Only the target's counts.
    index lead = 0;
};

struct row_function
{
    /// Computes `rows` rows of `length` elements. Operand 0 is the target.
    function_ref<void(const operand_rows* operands, index rows, index length)> run;
    index block;  ///< how many elements it takes at a time

    /// If not 0, it takes only whole rows of this length. The target has one element for each, and a stride of 0.
    index summed_row = 0;
};

/// The input of a reduction: a tensor in memory, or an element-wise function of some. The boxes have its shape, and a
/// kernel may rearrange them, all alike.
struct source
{
    std::span<strided> boxes;
    const row_function* function;  ///< null if the only box is the input itself
    index width;                   ///< of an element
};
}  // namespace weft::kernel
