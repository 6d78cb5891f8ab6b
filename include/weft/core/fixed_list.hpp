// A list on the stack, with room for one entry per axis.
#pragma once

#include <cstddef>
#include <initializer_list>

#include "weft/core/arithmetic.hpp"

// g++ cannot tell that the entries which are read have been written.
WEFT_IGNORE_UNINITIALIZED

namespace weft::detail
{
/// Kernels describe their loops with these, so that nothing is allocated, and nothing can fail, once writing has begun.
/// Only the entries in use are ever touched, which makes a short list cheap.
template <class T, std::size_t Capacity = max_rank + 2>
class fixed_list
{
public:
    constexpr fixed_list() noexcept {}  // `= default` would let {} zero the entries

    WEFT_PER_ISA constexpr fixed_list(std::initializer_list<T> given) noexcept
    {
        for (const T& item : given) push_back(item);
    }

    WEFT_PER_ISA constexpr fixed_list(const fixed_list& other) noexcept { *this = other; }
    ~fixed_list() = default;

    WEFT_PER_ISA constexpr fixed_list&
    operator=(const fixed_list& other) noexcept  // NOLINT(*-self-assignment): harmless
    {
        const std::size_t count = size_ = other.size_;
        for (std::size_t i = 0; i < count; ++i)
        {
            WEFT_SHORT_LOOP(i);
            items_[i] = other.items_[i];
        }
        return *this;
    }

    constexpr std::size_t size() const noexcept { return size_; }
    constexpr bool empty() const noexcept { return size_ == 0; }
    constexpr T* begin() noexcept { return items_; }
    constexpr T* end() noexcept { return items_ + size_; }
    constexpr const T* begin() const noexcept { return items_; }
    constexpr const T* end() const noexcept { return items_ + size_; }
    constexpr T& operator[](std::size_t i) noexcept { return items_[i]; }
    constexpr const T& operator[](std::size_t i) const noexcept { return items_[i]; }
    constexpr T& back() noexcept { return items_[size_ - 1]; }
    constexpr const T& back() const noexcept { return items_[size_ - 1]; }

    WEFT_PER_ISA constexpr void push_back(const T& item) noexcept { items_[size_++] = item; }
    constexpr void truncate(std::size_t size) noexcept { size_ = size; }

    WEFT_PER_ISA constexpr void insert(std::size_t at, T item) noexcept
    {
        for (std::size_t i = size_++; i > at; --i)
        {
            WEFT_SHORT_LOOP(i);
            items_[i] = items_[i - 1];
        }
        items_[at] = item;
    }

    /// Removes an entry and returns it.
    WEFT_PER_ISA constexpr T take(std::size_t at) noexcept
    {
        const T item = items_[at];
        for (--size_; at < size_; ++at)
        {
            WEFT_SHORT_LOOP(at);
            items_[at] = items_[at + 1];
        }
        return item;
    }

private:
    std::size_t size_ = 0;
    T items_[Capacity];
};
}  // namespace weft::detail

WEFT_STOP_IGNORING
