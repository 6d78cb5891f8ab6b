// A growing list, for a call that does not know how many entries will come.
#pragma once

#include "weft/kernel/box/scratch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The first `Local` entries are in the list itself, and more move it to scratch.
template <class T, std::size_t Local>
class scratch_list
{
public:
    scratch_list() noexcept {}  // `= default` would let {} zero the entries
    scratch_list(const scratch_list&) = delete;
    scratch_list& operator=(const scratch_list&) = delete;

    ~scratch_list()
    {
        for (T& entry : *this) entry.~T();
    }

    std::size_t size() const noexcept { return count_; }
    T* begin() const noexcept { return first_; }
    T* end() const noexcept { return first_ + count_; }
    T& operator[](std::size_t i) const noexcept { return first_[i]; }

    /// Appends a default-initialised entry.
    T& add()
    {
        if (count_ == capacity_) grow();
        return *::new (static_cast<void*>(first_ + count_++)) T;
    }

private:
    WEFT_NOINLINE void grow()
    {
        scratch longer(room_for<T>(static_cast<index>(2 * capacity_)));
        auto* const moved = reinterpret_cast<T*>(longer.data());
        for (std::size_t i = 0; i < count_; ++i)
        {
            ::new (static_cast<void*>(moved + i)) T(std::move(first_[i]));
            first_[i].~T();
        }
        first_ = moved;
        memory_ = std::move(longer);
        capacity_ *= 2;
    }

    alignas(T) byte local_[Local * sizeof(T)];
    scratch memory_;
    T* first_ = reinterpret_cast<T*>(local_);
    std::size_t count_ = 0;
    std::size_t capacity_ = Local;
};
}  // namespace weft::kernel::inline WEFT_ISA
