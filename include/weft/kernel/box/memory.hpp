// Where working memory comes from, when the caller has lent none: a static reserve for small needs, and the heap.
#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>

#include "weft/kernel/box/strided.hpp"

#if defined(__linux__) && !defined(WEFT_NO_HUGE_PAGES)
#include <sys/mman.h>
#endif

namespace weft::kernel
{
/// Stands for static memory that a thread holds for the length of one call. So even its first call allocates nothing,
/// nothing is left to free when it ends, and it pays nothing in stack, out of which thread-local storage would come.
/// Pages that are never used take no memory.
struct reserve
{
    alignas(cache_line) std::atomic<bool> is_taken;
};

WEFT_SHARED inline constinit reserve reserves[tuning::reserve_count]{};

#if defined(_WIN32) || defined(__APPLE__)
/// Here an inline array's zeros would be stored in the program's file, so a module takes the memory when it is loaded.
struct reserved_memory
{
    reserved_memory() noexcept = default;
    reserved_memory(const reserved_memory&) = delete;
    reserved_memory& operator=(const reserved_memory&) = delete;

    /// Any later call finds every reserve taken.
    ~reserved_memory()
    {
        bool is_in_use = false;
        for (reserve& each : reserves) is_in_use = each.is_taken.exchange(true) || is_in_use;
        if (!is_in_use) std::free(bytes);
    }

    byte* bytes = static_cast<byte*>(std::calloc(tuning::reserve_count * tuning::reserve_bytes + cache_line, 1));
};

WEFT_SHARED inline const reserved_memory reserved;
inline bool has_reserves() noexcept { return reserved.bytes != nullptr; }
#else
struct reserved_memory
{
    byte bytes[tuning::reserve_count * tuning::reserve_bytes + cache_line];
};

WEFT_SHARED inline constinit reserved_memory reserved{};
constexpr bool has_reserves() noexcept { return true; }
#endif
WEFT_SHARED inline constinit std::atomic<unsigned> threads_with_reserves = 0;
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
/// Asks for huge pages under a large, untouched allocation. Faulting it in 4 KiB at a time costs more than filling it.
inline void expect_to_fill([[maybe_unused]] void* memory, [[maybe_unused]] index bytes) noexcept
{
#if defined(MADV_HUGEPAGE) && !defined(WEFT_NO_HUGE_PAGES)
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    auto room = static_cast<std::size_t>(bytes);
    if (room >= 2 * huge_page && std::align(huge_page, huge_page, memory, room) != nullptr)
        madvise(memory, room / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

/// Takes a reserve that is free, without waiting. Each thread keeps to one while it can, so that they share no cache
/// lines; and one that has found them all taken tries only one at each call, until it gets one.
inline reserve* take_reserve() noexcept
{
    static thread_local unsigned usual = 0;
    static thread_local bool is_crowded = false;
    if (usual == 0) usual = threads_with_reserves.fetch_add(1, std::memory_order_relaxed) + 1;
    for (unsigned left = !has_reserves() ? 0 : is_crowded ? 1 : tuning::reserve_count; left > 0; --left, ++usual)
    {
        reserve& next = reserves[usual % tuning::reserve_count];
        is_crowded = next.is_taken.exchange(true, std::memory_order_acquire);
        if (!is_crowded) return &next;
    }
    return nullptr;
}

inline void give_back(reserve& taken) noexcept { taken.is_taken.store(false, std::memory_order_release); }

/// The first cache line that begins at `memory` or after it.
inline byte* line_from(byte* memory) noexcept
{
    return memory + (0 - reinterpret_cast<std::uintptr_t>(memory)) % cache_line;
}

inline byte* memory_of(const reserve& taken) noexcept
{
    return line_from(reserved.bytes) + (&taken - reserves) * tuning::reserve_bytes;
}
}  // namespace weft::kernel::inline WEFT_ISA
