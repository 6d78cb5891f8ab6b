// Including this makes all of a program's working memory start as 0xFF bytes, which are NaN to a float and -1 to an
// integer. So a result that depends on what that memory held is wrong in every run, with the compiled kernels too.
#pragma once

#include <cstddef>
#include <cstring>

#include <weft/kernel/box/scratch.hpp>

namespace support
{
inline void fill_with_ones(std::byte* memory, weft::kernel::index bytes) noexcept
{
    std::memset(memory, 0xFF, static_cast<std::size_t>(bytes));
}

inline const bool fills_working_memory = (weft::kernel::on_fresh_memory = fill_with_ones) != nullptr;
}  // namespace support
