// The entry points of softmax, the norms and the variance.
#pragma once

#include "weft/kernel/box/bound.hpp"
#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
enum class statistic : std::uint8_t
{
    softmax,
    log_softmax,
    layer_norm,
    rms_norm,

    // These reduce.
    logsumexp,
    variance,
    stddev
};

struct statistic_arguments
{
    std::uint64_t axes;             ///< a bit for each that a line runs along
    double number = 0;              ///< a norm's epsilon, or the correction of a variance, which is less than its count
    const strided* gain = nullptr;  ///< these two have the input's shape
    const strided* bias = nullptr;
};

/// `x` is not empty, and `out` has its rank. Unless the statistic reduces, `out` may be one of the source's boxes.
WEFT_VARIED_ENTRY(line_statistic, statistic::stddev, detail::floating<T>,
                  void(const strided& out, const source& x, const statistic_arguments& given))

/// The same for an input in memory. The boxes of a call are `out`, `x`, and any gain and bias.
WEFT_VARIED_ENTRY(bind_line_statistic, statistic::stddev, detail::floating<T>,
                  bound_kernel(const strided& out, const strided& x, const statistic_arguments& given,
                               state_memory memory))
}  // namespace weft::kernel
