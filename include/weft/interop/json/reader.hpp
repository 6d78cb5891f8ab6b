// Reading a JSON value into what it spells, or refusing it by name.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weft/core/arithmetic.hpp"
#include "weft/core/compiler.hpp"
#include "weft/core/error.hpp"
#include "weft/interop/json/forms.hpp"

namespace weft::detail::json
{
/// Whether two words differ only in letter case.
inline bool same_word(std::string_view a, std::string_view b)
{
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::equal(a, b, {}, lower, lower);
}

/// A JSON value, with what a message should call it.
template <class Json>
class reader
{
public:
    reader(const Json& value WEFT_LIFETIMEBOUND, std::string_view op, std::string name)
        : value_(value), op_(op), name_(std::move(name))
    {
    }

    void read(std::int64_t& number) const
    {
        const std::optional<std::int64_t> found = whole_number();
        if (!found) expected("a 64-bit integer");
        number = *found;
    }

    void read(std::optional<std::int64_t>& number) const { read(number.emplace()); }

    template <std::integral Flag>
    void read(Flag& flag, as_flag) const
    {
        if (value_.is_boolean()) flag = value_.template get<bool>();
        else if (const auto found = whole_number(); found == 0 || found == 1) flag = found == 1;
        else expected("true, false, 0 or 1");
    }

    void read(dims& list) const
    {
        if (!value_.is_array()) expected("a list of integers");
        list = dims::filled(value_.size(), 0);
        for (std::size_t i = 0; i < list.size(); ++i)
            reader(value_[i], op_, name_ + "[" + std::to_string(i) + "]").read(list[i]);
    }

    void read(double& number) const
    {
        if (!value_.is_number()) expected("a number");
        number = value_.template get<double>();
    }

    void read(std::vector<double>& list) const
    {
        if (!value_.is_array()) expected("a list of numbers");
        list.resize(value_.size());
        for (std::size_t i = 0; i < list.size(); ++i)
            reader(value_[i], op_, name_ + "[" + std::to_string(i) + "]").read(list[i]);
    }

    template <enumeration Enum>
    void read(Enum& choice) const
    {
        std::string known;
        for (std::size_t i = 0; i < std::size(form<Enum>::words); ++i)
        {
            const std::string_view word = form<Enum>::words[i];
            if (value_.is_string() && same_word(value_.template get<std::string>(), word))
            {
                choice = static_cast<Enum>(i);
                return;
            }
            known.append(i == 0 ? "one of " : ", ").append(word);
        }
        expected(known);
    }

    template <options Options>
    void read(Options& target) const
    {
        if (!value_.is_object()) expected("an object");
        for (const auto& item : value_.items())
        {
            bool found = false;
            std::string known;
            form<Options>::fields([&](const char* key, auto member, auto... flag) {
                known.append(known.empty() ? "" : ", ").append(key);
                if (item.key() != key) return;
                reader(item.value(), op_, key).read(target.*member, flag...);
                found = true;
            });
            if (!found)
                refuse(error_kind::invalid_argument, op_, "unknown key {}; the keys are {}",
                       {quote(item.key()), known});
        }
    }

private:
    /// 2.0 is 2. From 2^53 on, a double may be the rounding of another integer than the one that was written.
    std::optional<std::int64_t> whole_number() const
    {
        if (value_.is_number_unsigned() && value_.template get<std::uint64_t>() > INT64_MAX) return std::nullopt;
        if (value_.is_number_integer()) return value_.template get<std::int64_t>();
        if (!value_.is_number_float()) return std::nullopt;

        using real = typename Json::number_float_t;
        constexpr auto limit = static_cast<real>(std::uint64_t{1} << smaller(std::numeric_limits<real>::digits, 63));
        const auto given = value_.template get<real>();
        if (!(given > -limit && given < limit)) return std::nullopt;
        const auto whole = static_cast<std::int64_t>(given);
        return static_cast<real>(whole) == given ? std::optional(whole) : std::nullopt;
    }

    // Lists and objects are only named: printing one recurses as deeply as the input nests.
    static std::string quote(const Json& value)
    {
        if (value.is_structured()) return value.is_array() ? "a list" : "an object";
        return value.dump(-1, ' ', false, Json::error_handler_t::replace);
    }

    [[noreturn]] void expected(std::string_view wanted) const
    {
        refuse(error_kind::invalid_argument, op_, "{} must be {}, not {}", {name_, wanted, quote(value_)});
    }

    const Json& value_;
    std::string_view op_;
    std::string name_;
};
}  // namespace weft::detail::json
