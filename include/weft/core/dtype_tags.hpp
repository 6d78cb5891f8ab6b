// Run-time tags for the element types.
#pragma once

#include <cstdint>

namespace weft
{
enum class dtype : std::uint8_t
{
    boolean,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
    float16,
    bfloat16,
    float32,
    float64,
    complex64,
    complex128
};
}  // namespace weft
