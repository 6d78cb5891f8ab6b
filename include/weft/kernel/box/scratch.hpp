// Working memory. A kernel takes all that it needs before it writes, so that running out changes nothing.
//
// A thread's blocks of scratch are piled up in one stretch of memory: what its caller has lent, or else a reserve. A
// block that does not fit there comes from the heap.
#pragma once

#include <new>

#include "weft/kernel/box/memory.hpp"

namespace weft::kernel
{
struct scratch_pile;

/// What lies in the cache line before each block.
struct scratch_header
{
    scratch_pile* pile;
    scratch_header* below;
    scratch_header* above;
    index end;   ///< how high the pile is with this block, counting those that did not fit
    byte* heap;  ///< the allocation, if it did not fit
};

struct scratch_pile
{
    byte* memory;
    index size;
    index highest;
    scratch_header* top;
    reserve* held;
};

using memory_hook = void (*)(byte* memory, index bytes) noexcept;

// Files built for any instruction set, and the compiled library, see the same two.
WEFT_SHARED inline constinit thread_local scratch_pile own_pile{};
WEFT_SHARED inline constinit thread_local scratch_pile* lent_pile = nullptr;

/// If set, it is called on all working memory as that is taken. The tests fill it, to show that no result depends on
/// it.
WEFT_SHARED inline constinit memory_hook on_fresh_memory = nullptr;
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
/// Until the end of the scope, this thread's scratch is cut from `memory`, which need not be aligned. What does not fit
/// is allocated and freed again. Scopes nest, and must outlive their scratch.
class lent_memory
{
public:
    lent_memory(byte* memory, index bytes) noexcept
    {
        const auto skipped = static_cast<index>((0 - reinterpret_cast<std::uintptr_t>(memory)) % cache_line);
        if (bytes > skipped) pile_ = {memory + skipped, bytes - skipped, 0, nullptr, nullptr};
    }

    /// How many bytes, at any address, would have been enough for everything so far.
    index wanted() const noexcept { return pile_.highest == 0 ? 0 : pile_.highest + cache_line; }

private:
    scratch_pile pile_{};
    detail::scoped_value<scratch_pile*> scope_{lent_pile, &pile_};
};

/// Uninitialised bytes, which start on a cache line. They are for the length of a call: the thread that took them must
/// give them back.
class scratch
{
public:
    scratch() = default;

    explicit scratch(index bytes) : data_(take(bytes, true)) {}

    /// For a buffer that only makes a kernel quicker. `data()` is null if there is no memory.
    scratch(index bytes, std::nothrow_t) noexcept : data_(take(bytes, false)) {}

    scratch(scratch&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

    scratch& operator=(scratch other) noexcept
    {
        std::swap(data_, other.data_);
        return *this;
    }

    ~scratch()
    {
        if (data_ != nullptr) release(*std::launder(reinterpret_cast<scratch_header*>(data_ - cache_line)));
    }

    byte* data() const noexcept { return data_; }

private:
    WEFT_NOINLINE static byte* take(index bytes, bool is_needed)
    {
        scratch_pile& pile = lent_pile != nullptr ? *lent_pile : own_pile;
        const index start = pile.top != nullptr ? pile.top->end : 0;
        const auto fits_in = [=](index size) { return bytes <= size - start - cache_line; };
        if (lent_pile == nullptr && pile.held == nullptr && fits_in(tuning::reserve_bytes))
            if (reserve* const found = take_reserve())
                pile = {memory_of(*found), tuning::reserve_bytes, 0, pile.top, found};

        byte* const heap = fits_in(pile.size) ? nullptr : from_heap(bytes, is_needed);
        if (heap == nullptr && !fits_in(pile.size)) return nullptr;
        byte* const place = heap == nullptr ? pile.memory + start : line_from(heap);
        const index end = start + ((bytes + 2 * cache_line - 1) & -cache_line);
        auto* const header = ::new (static_cast<void*>(place)) scratch_header{&pile, pile.top, nullptr, end, heap};
        if (pile.top != nullptr) pile.top->above = header;
        pile.top = header;
        pile.highest = larger(pile.highest, end);
        if (on_fresh_memory != nullptr) [[unlikely]]
            on_fresh_memory(place + cache_line, bytes);
        return place + cache_line;
    }

    /// With room for a header, and to align it.
    WEFT_NOINLINE static byte* from_heap(index bytes, bool is_needed)
    {
        const std::size_t size = static_cast<std::size_t>(bytes) + 2 * cache_line;
        if (!is_needed) return new (std::nothrow) byte[size];
        auto* const memory = new byte[size];
        expect_to_fill(memory, bytes);
        return memory;
    }

    WEFT_NOINLINE static void release(const scratch_header& header) noexcept
    {
        scratch_pile& pile = *header.pile;
        (header.above != nullptr ? header.above->below : pile.top) = header.below;
        if (header.below != nullptr) header.below->above = header.above;
        delete[] header.heap;
        if (pile.top != nullptr || pile.held == nullptr) return;
        give_back(*pile.held);
        pile = {};
    }

    byte* data_ = nullptr;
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
