// The entry point of the separable filters.
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/resize_axis.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
/// A call may compute one box of the outputs from one box of the inputs.
struct filtered_axis
{
    index extent;   ///< of the whole axis, or 0 if it is not filtered
    index skipped;  ///< the outputs before that box
    index first;    ///< likewise the inputs
};

/// Along each filtered axis, output `i` is the sum of `taps[k] * x[i + k - taps.size() / 2]`.
struct filtering
{
    const filtered_axis* axes;  ///< one for every axis of the tensor
    std::span<const double> taps;
    pad_mode border;
};

WEFT_TYPED_ENTRY(filter, detail::interpolable<T>, void(const strided& out, const strided& x, const filtering& how))
}  // namespace weft::kernel
