// Working memory. A kernel takes all that it needs before it writes, so that running out changes nothing.
#pragma once

#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "weft/kernel/strided.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Asks for huge pages under a large, untouched allocation. Faulting it in 4 KiB at a time costs more than filling it.
inline void expect_to_fill([[maybe_unused]] void* memory, [[maybe_unused]] index bytes) noexcept
{
#if defined(MADV_HUGEPAGE)
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    auto room = static_cast<std::size_t>(bytes);
    if (room >= 2 * huge_page && std::align(huge_page, huge_page, memory, room) != nullptr)
        madvise(memory, room / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

/// Uninitialised bytes that start on a cache line.
class scratch
{
public:
    scratch() = default;

    explicit scratch(index bytes) : memory_(new byte[static_cast<std::size_t>(bytes) + cache_line])
    {
        expect_to_fill(memory_.get(), bytes);
    }

    byte* data() const noexcept
    {
        return memory_.get() + (0 - reinterpret_cast<std::uintptr_t>(memory_.get())) % cache_line;
    }

private:
    std::unique_ptr<byte[]> memory_;
};
}  // namespace weft::kernel::inline WEFT_ISA
