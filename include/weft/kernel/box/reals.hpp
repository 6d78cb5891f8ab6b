// Reading matrices, boxes, grids and taps as doubles, whatever their element type.
#pragma once

#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel
{
using real_reader = void (*)(double* to, const byte* first, dimension line) noexcept;
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
void read_reals(double* to, const byte* first, dimension line) noexcept
{
    for (index i = 0; i < line.extent; ++i)
        to[i] = static_cast<double>(element_at(reinterpret_cast<const T*>(first + i * line.stride), 0));
}
}  // namespace weft::kernel::inline WEFT_ISA
