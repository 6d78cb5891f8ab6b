// The reductions of each element type.
#pragma once

#include "weft/kernel/reduce/element_kernels.hpp"
#include "weft/kernel/reduce/retaken_products.hpp"

namespace weft::kernel::inline WEFT_ISA
{
// The front defines these.
void reduce_with(const strided& out, const source& x, const reduce_kernels& op);
bound_kernel bind_reduce_with(const strided& out, const strided& x, const reduce_kernels& op, state_memory memory);

template <class T, reduction Kind>
void reduce(const strided& out, const source& x, ties tie)
{
    const reduce_kernels op = reduce_kernels_for<T, Kind>(out.width, tie);
    if constexpr (Kind == reduction::prod && !std::is_integral_v<T>)
    {
        const retaken_products<T> doubted(out, x);
        reduce_with(out, x, op);
        doubted.run();
    }
    else reduce_with(out, x, op);
}

template <class T, reduction Kind>
bound_kernel bind_reduce(const strided& out, const strided& x, ties tie, state_memory memory)
{
    return bind_reduce_with(out, x, reduce_kernels_for<T, Kind>(out.width, tie), memory);
}
}  // namespace weft::kernel::inline WEFT_ISA
