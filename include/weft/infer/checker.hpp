// The checks that shape rules share, and the two ways in which a rule's refusal comes out.
//
// A rule is a constexpr function that takes a checker. An operation hands it one that raises at once; weft::infer
// hands it one that records, and returns a weft::result. So the two cannot disagree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "weft/core/arithmetic.hpp"
#include "weft/core/options.hpp"
#include "weft/core/result.hpp"

namespace weft::detail::inline WEFT_ISA
{
using enum error_kind;

/// What a rule returns after refusing: an empty value of whatever type it promised.
struct no_value
{
    template <class T>
    constexpr operator T() const
    {
        return T{};
    }
};

/// A set of axes.
class axis_set
{
public:
    constexpr axis_set() = default;

    constexpr explicit axis_set(const dims& axes)
    {
        for (const index axis : axes) add(static_cast<std::size_t>(axis));
    }

    constexpr bool has(std::size_t axis) const noexcept { return ((bits_ >> axis) & 1U) != 0; }
    constexpr std::uint64_t bits() const noexcept { return bits_; }
    constexpr void add(std::size_t axis) noexcept { bits_ |= std::uint64_t{1} << axis; }

    friend constexpr bool operator==(axis_set, axis_set) = default;

private:
    std::uint64_t bits_ = 0;
};

/// An axis that a `dims` holds, as a subscript.
constexpr std::size_t at(index axis) noexcept { return static_cast<std::size_t>(axis); }

/// The entries of a list that outlives this, or else one value for all.
struct defaulted_list
{
    bool is_given;
    const index* given;
    std::size_t count;
    index fallback;

    constexpr index operator[](std::size_t i) const noexcept { return is_given ? given[i] : fallback; }

    /// For a message.
    WEFT_COLD WEFT_NOINLINE constexpr dims all() const
    {
        return is_given ? dims(given, given + count) : dims::filled(count, fallback);
    }
};

class checker
{
public:
    /// Raises the first refusal, or keeps it in `record` when there is one.
    constexpr explicit checker(const char* op, refusal* record = nullptr) noexcept : op_(op), record_(record) {}

    constexpr const char* op() const noexcept { return op_; }
    constexpr bool failed() const noexcept { return failed_; }

    WEFT_COLD WEFT_NOINLINE constexpr no_value fail(error_kind kind, const char* format,
                                                    std::initializer_list<quoted> values = {})
    {
        if (record_ == nullptr) refuse(kind, op_, format, values);
        if (!failed_) *record_ = refusal(kind, op_, format, values);
        failed_ = true;
        return {};
    }

    /// Whether a tensor can have this rank.
    constexpr bool rank(std::size_t count)
    {
        if (count > max_rank) fail_rank(count);
        return !failed_;
    }

    /// Whether a tensor of `width`-byte elements can have this shape. As in NumPy, a zero extent does not excuse the
    /// others, so that every partial product of a valid shape fits.
    WEFT_NOINLINE constexpr bool shape(const dims& extents, index width = 1)
    {
        index size = width;
        bool overflows = false;
        for (const index extent : extents)
        {
            if (extent > 0) overflows |= product_overflows(size, extent, size);
            else if (extent < 0) return fail_sign(extents);
        }
        if (overflows || extents.size() > max_rank) fail_size(extents, width);
        return !failed_;
    }

    /// `extents`, once it has proved to be a valid shape.
    constexpr dims valid(dims extents)
    {
        shape(extents);
        return extents;
    }

    /// Whether `value` is in the enumeration that ends with `last`.
    template <class Enum>
    constexpr bool known(const char* name, Enum value, Enum last)
    {
        if (value > last) fail(invalid_argument, "{} is not a {}", {static_cast<int>(value), name});
        return !failed_;
    }

    /// Whether `list` has one entry for each of `count` things.
    constexpr bool length(const char* name, const dims& list, std::size_t count)
    {
        if (list.size() != count) fail_length(name, list, count);
        return !failed_;
    }

    WEFT_NOINLINE constexpr bool at_least(const char* name, const dims& list, index least)
    {
        for (const index value : list)
            if (value < least) return fail(invalid_argument, "{} {} has an entry below {}", {name, list, least});
        return !failed_;
    }

    /// `list`, or `count` times `fallback` if it is empty.
    constexpr defaulted_list or_default(const char* name, const dims& list, std::size_t count, index fallback,
                                        index least)
    {
        const bool is_given =
            !list.empty() && length(name, list, count) && (least == INT64_MIN || at_least(name, list, least));
        return {is_given, list.data(), count, fallback};
    }

    /// `given`, counted from the front.
    constexpr std::size_t axis(index given, std::size_t count)
    {
        const auto limit = static_cast<index>(count);
        if (given < -limit || given >= limit)
            return fail(axis_out_of_range, "axis {} is out of range for rank {}", {given, count});
        return at(given < 0 ? given + limit : given);
    }

    /// Distinct axes, counted from the front.
    WEFT_NOINLINE constexpr dims axes(const char* name, const dims& given, std::size_t count)
    {
        dims found;
        axis_set seen;
        for (std::size_t i = 0; rank(count) && i < given.size(); ++i)
        {
            const index next = given[i] < 0 ? given[i] + static_cast<index>(count) : given[i];
            if (at(next) >= count)
                fail(axis_out_of_range, "axis {} in {} {} is out of range for rank {}", {given[i], name, given, count});
            else if (seen.has(at(next))) fail(invalid_argument, "{} {} names axis {} twice", {name, given, next});
            else
            {
                seen.add(at(next));
                found.push_back(next);
            }
        }
        if (failed_) found.erase(found.begin(), found.end());
        return found;
    }

    /// Whether `from` broadcasts to `to`, by NumPy's rule. Its first `skipped` axes do not count.
    WEFT_NOINLINE constexpr bool broadcasts(const char* name, const dims& from, const dims& to, std::size_t skipped = 0)
    {
        if (from.size() - skipped > to.size())
            return fail(rank_mismatch, "{} of shape {} has more axes than shape {}", {name, from, to});
        for (std::size_t i = skipped; i < from.size(); ++i)
            if (from[i] != 1 && from[i] != to[to.size() - from.size() + i])
                return fail(shape_mismatch, "{} of shape {} does not broadcast to {}", {name, from, to});
        return !failed_;
    }

    /// Whether `from` can be written to `to`: as in NumPy, it broadcasts, and may have extra leading axes of extent 1.
    constexpr bool fills(const char* name, const dims& from, const dims& to)
    {
        std::size_t extra = 0;
        while (from.size() - extra > to.size() && from[extra] == 1) ++extra;
        return broadcasts(name, from, to, extra);
    }

    /// Whether `got` is exactly `wanted`.
    WEFT_NOINLINE constexpr bool same_shape(const char* name, const dims& got, const dims& wanted)
    {
        if (got != wanted)
            fail(got.size() == wanted.size() ? shape_mismatch : rank_mismatch, "{} has shape {}, but needs {}",
                 {name, got, wanted});
        return !failed_;
    }

private:
    // The checks that call these are inlined in many places.
    WEFT_COLD WEFT_NOINLINE constexpr void fail_rank(std::size_t count)
    {
        fail(too_large, "rank {} is above the limit of {}", {count, max_rank});
    }

    WEFT_COLD WEFT_NOINLINE constexpr bool fail_sign(const dims& extents)
    {
        return fail(invalid_argument, "shape {} has a negative extent", {extents});
    }

    WEFT_COLD WEFT_NOINLINE constexpr void fail_size(const dims& extents, index width)
    {
        if (rank(extents.size()))
            fail(too_large, "shape {} holds more than {} {}", {extents, max_size, width == 1 ? "elements" : "bytes"});
    }

    WEFT_COLD WEFT_NOINLINE constexpr void fail_length(const char* name, const dims& list, std::size_t count)
    {
        fail(rank_mismatch, "{} {} has {} entries, but needs {}", {name, list, list.size(), count});
    }

    const char* op_;
    refusal* record_;
    bool failed_ = false;
};

constexpr bool check_bounds(checker& check, bounds outside)
{
    if (outside > bounds::trim) check.fail(invalid_argument, "{} is not a bounds mode", {static_cast<int>(outside)});
    return !check.failed();
}

/// Runs `rule(check)` on tensors of the given shapes, and returns its value or its refusal.
template <class T = dims, class Rule>
constexpr result<T> inferred(const char* op, std::initializer_list<const dims*> shapes, const Rule& rule)
{
    refusal why;
    checker check{op, &why};
    for (const dims* shape : shapes)
        if (!check.shape(*shape)) return why;
    T value = rule(check);
    if (check.failed()) return why;
    return result<T>(std::move(value));
}
}  // namespace weft::detail::inline WEFT_ISA
