// What the entry points of the reductions take.
#pragma once

#include <cstddef>
#include <cstdint>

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

inline constexpr std::size_t reduction_count = 7;
}  // namespace weft::kernel
