// How weft refuses a call: weft::error, and the handler that stands in for it when exceptions are off.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "weft/core/dims.hpp"

namespace weft
{
enum class error_kind : std::uint8_t
{
    rank_mismatch,
    shape_mismatch,
    axis_out_of_range,
    index_out_of_range,
    invalid_argument,
    too_large
};

constexpr std::string_view to_string(error_kind kind) noexcept
{
    constexpr std::string_view names[] = {"rank_mismatch",      "shape_mismatch",   "axis_out_of_range",
                                          "index_out_of_range", "invalid_argument", "too_large"};
    return names[static_cast<std::size_t>(kind)];
}

/// A refused call. Nothing was written.
class WEFT_SHARED error : public std::runtime_error
{
public:
    /// `op` must outlive the error, as a string literal does.
    WEFT_PER_ISA error(error_kind kind, std::string_view op, const std::string& message)
        : std::runtime_error(message), kind_(kind), op_(op)
    {
    }

    // Declared so that each instruction set has its own.
    WEFT_PER_ISA error(const error&) = default;
    WEFT_PER_ISA error& operator=(const error&) = default;

    error_kind kind() const noexcept { return kind_; }

    /// The operation that refused, without `_into` or `_inplace`.
    std::string_view op() const noexcept { return op_; }

private:
    error_kind kind_;
    std::string_view op_;
};

using error_handler = void (*)(const error&);

namespace detail
{
inline void print_error(const error& refused) { static_cast<void>(std::fprintf(stderr, "%s\n", refused.what())); }

WEFT_SHARED inline error_handler installed_handler = print_error;

/// A value to quote in a message. It only refers to lists and text, so it costs nothing until a call is refused.
class quoted
{
public:
    template <std::integral I>
    constexpr quoted(I number) noexcept : number_(integer(number))
    {
    }
    template <std::floating_point Real>
    constexpr quoted(Real number) noexcept : real_(static_cast<double>(number)), kind_(kind::real)
    {
    }
    constexpr quoted(const dims& list) noexcept : list_(&list), kind_(kind::list) {}
    constexpr quoted(const char* text) noexcept : letters_(text), kind_(kind::literal) {}
    constexpr quoted(std::string_view text) noexcept : letters_(text.data()), kind_(static_cast<kind>(text.size())) {}
    quoted(const std::string& text) noexcept : quoted(std::string_view(text)) {}

    WEFT_PER_ISA void append_to(std::string& message) const
    {
        char digits[32];
        switch (kind_)
        {
        case kind::list: message.append(to_string(*list_)); return;
        case kind::literal: message.append(letters_); return;
        case kind::number:
            message.append(digits, printed(std::snprintf(digits, sizeof digits, "%lld", number_)));
            return;
        case kind::real: message.append(digits, printed(std::snprintf(digits, sizeof digits, "%g", real_))); return;
        default: message.append(letters_, static_cast<std::size_t>(kind_));
        }
    }

private:
    /// Any other value is the length of the text. Every check builds a few of these, so they are kept to two words.
    enum class kind : std::int64_t
    {
        number = -4,
        real,
        list,
        literal
    };

    static std::size_t printed(int count) noexcept { return static_cast<std::size_t>(count); }

    union {
        long long number_;
        double real_;
        const dims* list_;
        const char* letters_;
    };
    kind kind_ = kind::number;
};

/// "weft::op: " and then `format`, with one of `values` in place of each "{}".
WEFT_PER_ISA WEFT_COLD WEFT_NOINLINE inline std::string describe(std::string_view op, std::string_view format,
                                                                 std::initializer_list<quoted> values)
{
    std::string message = "weft::";
    message.append(op).append(": ");
    for (const quoted& value : values)
    {
        const std::size_t slot = format.find("{}");
        value.append_to(message.append(format.data(), slot));
        format.remove_prefix(slot + 2);
    }
    return message.append(format);
}

WEFT_PER_ISA [[noreturn]] WEFT_COLD inline void raise_error(const error& refused)
{
#if defined(__cpp_exceptions)
    throw refused;
#else
    installed_handler(refused);
    std::abort();
#endif
}

WEFT_PER_ISA [[noreturn]] WEFT_COLD WEFT_NOINLINE inline void
refuse(error_kind kind, std::string_view op, std::string_view format, std::initializer_list<quoted> values = {})
{
    raise_error(error(kind, op, describe(op, format, values)));
}

template <class Tensor>
void check_is_list(const Tensor& values)
{
    if (values.dimension() > 1)
        refuse(error_kind::rank_mismatch, "dims", "a tensor of shape {} is not a list", {dims(values.shape())});
}
}  // namespace detail

/// In a build without exceptions, sets the function that is told of a refused call, and returns the previous one.
/// The program aborts if the handler returns. A null pointer restores the default, which prints the message.
inline error_handler set_error_handler(error_handler handler) noexcept
{
    return std::exchange(detail::installed_handler, handler != nullptr ? handler : detail::print_error);
}
}  // namespace weft
