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
class error : public std::runtime_error
{
public:
    /// `op` must outlive the error, as a string literal does.
    WEFT_PER_ISA error(error_kind kind, std::string_view op, const std::string& message)
        : std::runtime_error(message), kind_(kind), op_(op)
    {
    }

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

inline error_handler installed_handler = print_error;

/// A value to quote in a message. It only refers to lists and text, so it costs nothing until a call is refused.
class quoted
{
public:
    template <std::integral I>
    constexpr quoted(I number) noexcept : number_(integer(number))
    {
    }
    template <std::floating_point Real>
    constexpr quoted(Real number) noexcept : real_(static_cast<double>(number)), is_real_(true)
    {
    }
    constexpr quoted(const dims& list) noexcept : list_(&list) {}
    constexpr quoted(std::string_view text) noexcept : text_(text) {}
    constexpr quoted(const char* text) noexcept : text_(text) {}
    quoted(const std::string& text) noexcept : text_(text) {}

    WEFT_PER_ISA std::string text() const
    {
        if (list_ != nullptr) return to_string(*list_);
        if (text_.data() != nullptr) return std::string(text_);
        if (!is_real_) return std::to_string(number_);
        char digits[32];
        static_cast<void>(std::snprintf(digits, sizeof digits, "%g", real_));
        return digits;
    }

private:
    union {
        std::int64_t number_ = 0;
        double real_;
    };
    bool is_real_ = false;
    const dims* list_ = nullptr;
    std::string_view text_;
};

/// "weft::op: " and then `format`, with one of `values` in place of each "{}".
WEFT_PER_ISA [[gnu::cold, gnu::noinline]] inline std::string describe(std::string_view op, std::string_view format,
                                                                      std::initializer_list<quoted> values)
{
    std::string message = "weft::";
    message.append(op).append(": ");
    for (const quoted& value : values)
    {
        const std::size_t slot = format.find("{}");
        message.append(format.substr(0, slot)).append(value.text());
        format.remove_prefix(slot + 2);
    }
    return message.append(format);
}

WEFT_PER_ISA [[noreturn, gnu::cold]] inline void raise_error(const error& refused)
{
#if defined(__cpp_exceptions)
    throw refused;
#else
    installed_handler(refused);
    std::abort();
#endif
}

WEFT_PER_ISA [[noreturn, gnu::cold, gnu::noinline]] inline void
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
