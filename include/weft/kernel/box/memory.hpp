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
/// Static memory that a thread holds for the length of one call. So even its first small call allocates nothing, and
/// no thread pays in stack, out of which thread-local storage would come. Pages that are never used take no memory.
struct reserve
{
    alignas(cache_line) std::atomic<bool> is_taken;
    alignas(cache_line) byte memory[tuning::reserve_bytes];
};

#if defined(_WIN32) || defined(__APPLE__)
// Here an inline array's zeros would be stored in the program's file, so the reserves are taken when it starts.
WEFT_SHARED inline reserve* const reserves = [] {
    std::size_t room = (tuning::reserve_count + 1) * sizeof(reserve);
    void* memory = std::calloc(room, 1);
    return static_cast<reserve*>(std::align(alignof(reserve), sizeof(reserve), memory, room));
}();
inline bool has_reserves() noexcept { return reserves != nullptr; }
#else
WEFT_SHARED inline constinit reserve reserves[tuning::reserve_count]{};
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
/// lines; and one that has found them all taken does not add to the crowd again.
inline reserve* take_reserve() noexcept
{
    static thread_local unsigned usual = 0;
    static thread_local bool has_given_up = false;
    if (usual == 0) usual = threads_with_reserves.fetch_add(1, std::memory_order_relaxed) + 1;
    for (unsigned tried = 0; !has_given_up && has_reserves(); ++usual)
    {
        reserve& next = reserves[usual % tuning::reserve_count];
        if (!next.is_taken.exchange(true, std::memory_order_acquire)) return &next;
        has_given_up = ++tried == tuning::reserve_count;
    }
    return nullptr;
}

inline void give_back(reserve& taken) noexcept { taken.is_taken.store(false, std::memory_order_release); }

/// The heap blocks that a thread's last calls gave back, so that repeated calls allocate nothing. They form a stack:
/// nested users give theirs back in reverse, so each meets its own again.
class arena
{
public:
    struct block
    {
        byte* memory = nullptr;
        index size = 0;
    };

    static arena& of_this_thread() noexcept
    {
        static thread_local arena spare;
        return spare;
    }

    /// The last block given back if it has `bytes`, or else none.
    block take(index bytes) noexcept
    {
        if (count_ == 0 || bytes > tuning::largest_kept_block) return {};
        const block last = blocks_[--count_];
        if (last.size >= bytes) return last;
        delete[] last.memory;
        return {};
    }

    void give_back(block used) noexcept
    {
        // The arena has no destructor of its own, so that calls from later thread-exit code still find it.
        struct closer
        {
            ~closer() { of_this_thread().close(); }
        };
        if (count_ == room_ || used.size > tuning::largest_kept_block) return delete[] used.memory;
        [[maybe_unused]] static thread_local const closer at_thread_exit;
        blocks_[count_++] = used;
    }

private:
    void close() noexcept
    {
        while (count_ > 0) delete[] blocks_[--count_].memory;
        room_ = 0;
    }

    block blocks_[tuning::kept_blocks];
    index count_ = 0;
    index room_ = tuning::kept_blocks;
};
}  // namespace weft::kernel::inline WEFT_ISA
