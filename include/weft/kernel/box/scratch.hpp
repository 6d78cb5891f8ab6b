// Working memory. A kernel takes all that it needs before it writes, so that running out changes nothing.
//
// Each thread has one arena: the few blocks that its last calls gave back. Repeated calls therefore allocate nothing,
// and a call needs little stack.
#pragma once

#include <memory>
#include <new>

#include "weft/kernel/box/strided.hpp"

#if defined(__linux__) && !defined(WEFT_NO_HUGE_PAGES)
#include <sys/mman.h>
#endif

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

/// A thread's spare blocks, as a stack. Nested users give theirs back in reverse, so each meets its own again.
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

/// Uninitialised bytes from the arena, which start on a cache line.
class scratch
{
public:
    scratch() = default;

    [[gnu::noinline]] explicit scratch(index bytes) : block_(arena::of_this_thread().take(bytes))
    {
        if (block_.memory != nullptr) return;
        block_ = {new byte[static_cast<std::size_t>(bytes) + cache_line], bytes};
        expect_to_fill(block_.memory, bytes);
    }

    /// For a buffer that only makes a kernel quicker. `data()` is null if there is no memory.
    [[gnu::noinline]] scratch(index bytes, std::nothrow_t) noexcept : block_(arena::of_this_thread().take(bytes))
    {
        if (block_.memory == nullptr)
            block_ = {new (std::nothrow) byte[static_cast<std::size_t>(bytes) + cache_line], bytes};
    }

    scratch(scratch&& other) noexcept : block_(std::exchange(other.block_, {})) {}

    scratch& operator=(scratch other) noexcept
    {
        std::swap(block_, other.block_);
        return *this;
    }

    ~scratch()
    {
        if (block_.memory != nullptr) release();
    }

    byte* data() const noexcept
    {
        return block_.memory + (0 - reinterpret_cast<std::uintptr_t>(block_.memory)) % cache_line;
    }

private:
    [[gnu::noinline]] void release() const noexcept { arena::of_this_thread().give_back(block_); }

    arena::block block_;
};

/// The same, but on the stack if they are no more than `Local`, so that small calls never allocate.
template <index Local>
class local_scratch
{
public:
    explicit local_scratch(index bytes) : spare_(bytes > Local ? scratch(bytes) : scratch()) {}

    byte* data() noexcept { return spare_.data() != nullptr ? spare_.data() : local_; }

private:
    alignas(cache_line) byte local_[static_cast<std::size_t>(Local)];
    scratch spare_;
};

/// The room for `count` objects, in whole cache lines.
template <class T>
constexpr index room_for(index count = 1) noexcept
{
    return round_up(count * width_of<T>, cache_line);
}

/// Makes `count` objects at `memory`, and moves that on by their room.
template <class T>
T* carve(byte*& memory, index count) noexcept
{
    static_assert(std::is_trivially_destructible_v<T>, "nothing in scratch is destroyed");
    auto* const first = reinterpret_cast<T*>(std::exchange(memory, memory + room_for<T>(count)));
    for (index i = 0; i < count; ++i) ::new (static_cast<void*>(first + i)) T;
    return first;
}

/// Makes one object at `memory`, from these arguments.
template <class T, class... Arguments>
T& emplace(byte*& memory, Arguments&&... arguments) noexcept
{
    static_assert(std::is_trivially_destructible_v<T>, "nothing in scratch is destroyed");
    void* const place = std::exchange(memory, memory + room_for<T>());
    return *::new (place) T(std::forward<Arguments>(arguments)...);
}
}  // namespace weft::kernel::inline WEFT_ISA
