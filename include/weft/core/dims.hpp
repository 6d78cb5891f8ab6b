// weft::dims, the list of integers that holds every shape, stride and axis list.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <iosfwd>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>

#include "weft/core/compiler.hpp"
#include "weft/core/isa.hpp"

namespace weft
{
namespace detail
{
/// An integer of any type, by its true value. Unsigned values past int64 saturate, so that they are refused as too
/// large instead of counting from the end.
struct integer
{
    std::int64_t value;

    template <std::integral I>
    constexpr integer(I given) noexcept : value(static_cast<std::int64_t>(given))
    {
        if (std::is_unsigned_v<I> && value < 0) value = INT64_MAX;
    }

    constexpr operator std::int64_t() const noexcept { return value; }
};

template <class I>
using pointed_by = std::remove_cvref_t<decltype(*std::declval<I&>())>;

template <class I>
concept integer_iterator = std::integral<pointed_by<I>> && !std::same_as<pointed_by<I>, char>;  // text is no list

template <class R>
concept integer_range = integer_iterator<decltype(std::begin(std::declval<const R&>()))>;

// Defined in error.hpp.
template <class Tensor>
void check_is_list(const Tensor& values);
}  // namespace detail

class dims;
WEFT_PER_ISA inline std::string to_string(const dims& list);

/// A list of `std::int64_t` that needs no heap up to eight entries and works in constant expressions.
///
///     weft::dims shape{x.shape(0), -1};
class dims
{
public:
    using value_type = std::int64_t;
    using size_type = std::size_t;
    using iterator = value_type*;
    using const_iterator = const value_type*;

    WEFT_PER_ISA constexpr dims() noexcept = default;

    WEFT_PER_ISA constexpr dims(std::initializer_list<detail::integer> values) : dims()
    {
        value_type* const entries = make_room(values.size());
        for (size_type i = 0; i < values.size(); ++i) entries[i] = values.begin()[i];
    }

    template <detail::integer_iterator Iterator, class End>
    WEFT_PER_ISA WEFT_NOINLINE constexpr dims(Iterator first, End last) : dims()
    {
        for (; first != last; ++first) push_back(detail::integer(*first));
    }

    template <detail::integer_range Range>
    WEFT_PER_ISA constexpr dims(const Range& values) : dims(std::begin(values), std::end(values))
    {
        if constexpr (requires { values.dimension(); }) detail::check_is_list(values);
    }

    // In a constant expression, g++ 12 does not let this body write to a member of a const aggregate.
    WEFT_PER_ISA constexpr dims(const dims& other)
        : local_(std::is_constant_evaluated() ? other.local_ : local_entries{}), size_(other.size_)
    {
        if (other.heap_ != nullptr) move_to_heap(other.heap_, other.capacity_);
        else if (!std::is_constant_evaluated()) copy_entries(local_.values, other.local_.values);
    }

    WEFT_PER_ISA constexpr dims(dims&& other) noexcept { take(other); }

    WEFT_PER_ISA constexpr dims& operator=(const dims& other)  // NOLINT(*-self-assignment): harmless
    {
        copy_entries(make_room(other.size()), other.data());
        return *this;
    }

    WEFT_PER_ISA constexpr dims& operator=(dims&& other) noexcept
    {
        if (this == &other) return *this;
        delete[] heap_;
        take(other);
        return *this;
    }

    WEFT_PER_ISA constexpr ~dims() { delete[] heap_; }

    /// `count` copies of `value`.
    WEFT_PER_ISA static constexpr dims filled(size_type count, value_type value)
    {
        dims list;
        value_type* const entries = list.make_room(count);
        for (size_type i = 0; value != 0 && i < count; ++i)  // a new list holds zeros
        {
            WEFT_SHORT_LOOP(i);
            entries[i] = value;
        }
        return list;
    }

    constexpr size_type size() const noexcept { return size_; }
    constexpr bool empty() const noexcept { return size_ == 0; }

    constexpr value_type* data() noexcept { return heap_ != nullptr ? heap_ : local_.values; }
    constexpr const value_type* data() const noexcept { return heap_ != nullptr ? heap_ : local_.values; }
    constexpr iterator begin() noexcept { return data(); }
    constexpr iterator end() noexcept { return data() + size_; }
    constexpr const_iterator begin() const noexcept { return data(); }
    constexpr const_iterator end() const noexcept { return data() + size_; }
    constexpr const_iterator cbegin() const noexcept { return begin(); }
    constexpr const_iterator cend() const noexcept { return end(); }

    constexpr value_type& operator[](size_type i) noexcept { return data()[i]; }
    constexpr const value_type& operator[](size_type i) const noexcept { return data()[i]; }
    constexpr value_type& front() noexcept { return data()[0]; }
    constexpr const value_type& front() const noexcept { return data()[0]; }
    constexpr value_type& back() noexcept { return data()[size_ - 1]; }
    constexpr const value_type& back() const noexcept { return data()[size_ - 1]; }

    WEFT_PER_ISA constexpr void push_back(value_type value)
    {
        if (size_ == capacity_) [[unlikely]]
            move_to_heap(data(), 2 * capacity_);
        data()[size_++] = value;
    }

    /// Puts `value` before `position`, and returns where it is.
    WEFT_PER_ISA constexpr iterator insert(const_iterator position, detail::integer value)
    {
        return insert(position, dims{value});
    }

    /// The same for several, which may come from this list.
    WEFT_PER_ISA constexpr iterator insert(const_iterator position, const dims& values)
    {
        const auto before = position - cbegin();
        dims grown(cbegin(), position);
        for (const value_type value : values) grown.push_back(value);
        for (; position != cend(); ++position) grown.push_back(*position);
        *this = std::move(grown);
        return begin() + before;
    }

    WEFT_PER_ISA constexpr iterator insert(const_iterator position, std::initializer_list<detail::integer> values)
    {
        return insert(position, dims(values));
    }

    WEFT_PER_ISA constexpr iterator insert(const_iterator position, size_type count, detail::integer value)
    {
        return insert(position, filled(count, value));
    }

    template <detail::integer_iterator Iterator, class End>
    WEFT_PER_ISA constexpr iterator insert(const_iterator position, Iterator first, End last)
    {
        return insert(position, dims(first, last));
    }

    /// Removes entries, and returns where the one after them now is.
    WEFT_PER_ISA constexpr iterator erase(const_iterator first, const_iterator last) noexcept
    {
        value_type* const gap = begin() + (first - cbegin());
        value_type* kept_end = gap;
        while (last != cend()) *kept_end++ = *last++;
        size_ = static_cast<size_type>(kept_end - begin());
        return gap;
    }

    WEFT_PER_ISA constexpr iterator erase(const_iterator position) noexcept { return erase(position, position + 1); }

    // A literal 0 would convert to a null iterator. Compilers quote the line, so the advice stays on it.
    void insert(std::integral auto, const auto&...) = delete;  // a position is an iterator: begin() + i
    void erase(std::integral auto, const auto&...) = delete;   // a position is an iterator: begin() + i

    template <class Char, class Traits>
    friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const dims& list)
    {
        return out << weft::to_string(list).c_str();
    }

    WEFT_PER_ISA friend constexpr bool operator==(const dims& a, const dims& b) noexcept
    {
        if (a.size() != b.size()) return false;
        for (size_type i = 0; i < a.size(); ++i)
            if (a[i] != b[i]) return false;
        return true;
    }

private:
    static constexpr size_type local_capacity = 8;

    WEFT_PER_ISA WEFT_NOINLINE WEFT_COLD constexpr void move_to_heap(const value_type* values, size_type capacity)
    {
        auto* const grown = new value_type[capacity]{};
        copy_entries(grown, values);
        delete[] heap_;
        heap_ = grown;
        capacity_ = capacity;
    }

    /// Gives the list `count` entries, for the caller to set.
    WEFT_PER_ISA constexpr value_type* make_room(size_type count)
    {
        if (count > capacity_) [[unlikely]]
            move_to_heap(data(), count);
        size_ = count;
        return data();
    }

    /// One by one: a wide load would have to wait for the narrow stores that have just written them.
    WEFT_PER_ISA constexpr void copy_entries(value_type* to, const value_type* from) const noexcept
    {
        for (size_type i = 0; i < size_; ++i)
        {
            WEFT_SHORT_LOOP(i);
            to[i] = from[i];
        }
    }

    WEFT_PER_ISA constexpr void take(dims& other) noexcept
    {
        heap_ = other.heap_;
        size_ = other.size_;
        other.size_ = 0;
        capacity_ = local_capacity;
        if (heap_ == nullptr) return copy_entries(local_.values, other.local_.values);
        capacity_ = other.capacity_;
        other.heap_ = nullptr;
        other.capacity_ = local_capacity;
    }

    struct local_entries
    {
        value_type values[local_capacity];
    };

    local_entries local_{};
    value_type* heap_ = nullptr;

    // Not size_type, which a store of an entry may alias.
    unsigned long long size_ = 0;
    unsigned long long capacity_ = local_capacity;
};

/// The list as it appears in error messages: "[2, 3]".
WEFT_PER_ISA inline std::string to_string(const dims& list)
{
    std::string text = "[";
    for (const long long value : list)
    {
        char digits[32];
        const int count = std::snprintf(digits, sizeof digits, text.size() > 1 ? ", %lld" : "%lld", value);
        text.append(digits, static_cast<std::size_t>(count));
    }
    text.append("]");
    return text;
}
}  // namespace weft
