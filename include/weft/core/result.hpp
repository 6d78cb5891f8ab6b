// weft::result, a value or the reason for refusing it, without exceptions and in constant expressions.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "weft/core/error.hpp"

namespace weft
{
/// Why a shape rule said no: what the operation's `weft::error` would carry.
class refusal
{
public:
    constexpr refusal() noexcept = default;

    WEFT_PER_ISA constexpr refusal(error_kind kind, const char* op, const char* format,
                                   std::initializer_list<detail::quoted> values)
        : kind_(kind), op_(op), format_(format)
    {
        if (!std::is_constant_evaluated()) message_ = keep(detail::describe(op, format, values));
    }

    WEFT_PER_ISA constexpr refusal(const refusal& other) : kind_(other.kind_), op_(other.op_), format_(other.format_)
    {
        if (other.message_ != nullptr) message_ = keep(*other.message_);
    }

    WEFT_PER_ISA constexpr refusal& operator=(refusal other) noexcept
    {
        kind_ = other.kind_;
        op_ = other.op_;
        format_ = other.format_;
        std::swap(message_, other.message_);
        return *this;
    }

    WEFT_PER_ISA constexpr ~refusal()
    {
        if (message_ != nullptr) discard(message_);
    }

    constexpr error_kind kind() const noexcept { return kind_; }
    constexpr std::string_view op() const noexcept { return op_; }

    /// The error's text. A refusal made at compile time has "{}" in place of the values.
    WEFT_PER_ISA std::string message() const
    {
        return message_ != nullptr ? *message_ : detail::describe(op_, format_, {});
    }

    /// Throws the matching `weft::error`.
    WEFT_PER_ISA [[noreturn]] WEFT_COLD WEFT_NOINLINE void raise() const
    {
        detail::raise_error(error(kind_, op_, message()));
    }

private:
    WEFT_PER_ISA WEFT_COLD WEFT_NOINLINE static const std::string* keep(const std::string& text)
    {
        return new auto(text);
    }
    WEFT_PER_ISA WEFT_COLD WEFT_NOINLINE static void discard(const std::string* text) noexcept { delete text; }

    error_kind kind_ = error_kind::invalid_argument;
    const char* op_ = "";
    const char* format_ = "";
    const std::string* message_ = nullptr;  // owned; a std::string member could not be a constant
};

/// A `T`, or a refusal.
///
///     static_assert(weft::infer::transpose({2, 3}).value() == weft::dims{3, 2});
template <class T>
class [[nodiscard]] result
{
public:
    WEFT_PER_ISA constexpr result(T value) : value_(std::move(value)), has_value_(true) {}
    WEFT_PER_ISA constexpr result(const refusal& why) : why_(why) {}

    WEFT_PER_ISA constexpr result(const result&) = default;
    WEFT_PER_ISA constexpr result(result&&) = default;
    WEFT_PER_ISA constexpr result& operator=(const result&) = default;
    WEFT_PER_ISA constexpr result& operator=(result&&) = default;
    WEFT_PER_ISA constexpr ~result() = default;

    constexpr bool has_value() const noexcept { return has_value_; }
    constexpr explicit operator bool() const noexcept { return has_value_; }

    /// The value. Without one, the refusal is raised as a `weft::error`, or stops a constant expression.
    WEFT_PER_ISA constexpr const T& value() const&
    {
        if (!has_value_) why_.raise();
        return value_;
    }

    WEFT_PER_ISA constexpr T value() &&
    {
        if (!has_value_) why_.raise();
        return std::move(value_);
    }

    WEFT_PER_ISA constexpr const T& operator*() const& { return value(); }
    WEFT_PER_ISA constexpr T operator*() && { return std::move(*this).value(); }
    WEFT_PER_ISA constexpr const T* operator->() const { return &value(); }

    /// The refusal, when there is no value.
    constexpr const refusal& error() const noexcept { return why_; }

private:
    T value_{};
    refusal why_;
    bool has_value_ = false;
};
}  // namespace weft
