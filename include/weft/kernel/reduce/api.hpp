// The entry point of the reductions.
#pragma once

#include "weft/core/options.hpp"
#include "weft/kernel/box/bound.hpp"
#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
/// `any` and `all` are `amax` and `amin` of `bool`.
enum class reduction : std::uint8_t
{
    sum,
    prod,
    mean,
    amax,
    amin,
    argmax,
    argmin
};

/// `x` is not empty, and `out` has its rank, with an extent of 1 on the reduced axes. An integer sum or product may
/// have any width.
WEFT_VARIED_ENTRY(reduce, reduction::argmin, detail::real<T> || (detail::complex<T> && Variant < reduction::amax),
                  void(const strided& out, const source& x, ties tie))

/// The same for an input in memory. It never takes a product again, and so is for no floating-point one.
WEFT_VARIED_ENTRY(bind_reduce, reduction::argmin, (reduce_entry::takes<T, Variant>),
                  bound_kernel(const strided& out, const strided& x, ties tie, state_memory memory))
}  // namespace weft::kernel
