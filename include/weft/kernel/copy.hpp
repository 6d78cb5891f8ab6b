// The copy engine, for the layers above: entry points, and without the compiled library their source.
#pragma once

#include "weft/kernel/copy/api.hpp"

#if defined(WEFT_HEADER_ONLY)
WEFT_BEGIN_KERNELS
#include "weft/kernel/copy/copy.hpp"
#include "weft/kernel/copy/listed.hpp"
#include "weft/kernel/copy/overlapping.hpp"
WEFT_END_KERNELS
#endif

namespace weft::kernel::inline WEFT_ISA
{
/// What a box of `T` has as its `narrow_kernels`.
template <class T>
constexpr const void* narrow_kernels_for() noexcept
{
#if defined(WEFT_HEADER_ONLY)
    if constexpr (sizeof(T) % 4 != 0) return &kernels_from<smaller(width_of<T>, 1)>;  // dependent, to wait for a `T`
#endif
    return nullptr;
}
}  // namespace weft::kernel::inline WEFT_ISA
