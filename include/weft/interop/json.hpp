// weft's option structs, enumerations and dims to and from nlohmann::json.
//
//     auto options = nlohmann::json::parse(R"({"kernel_shape": [3, 3], "ceil_mode": 1})").get<weft::pool_options>();
//     nlohmann::json attributes = options;
//
// Keys are the fields' names, which are ONNX's and StableHLO's. Absent keys take their defaults, and defaults are not
// written. An unknown key or a value of the wrong kind is refused by name, and leaves the target as it was. Whether the
// values suit a tensor is for the operation to say.
#pragma once

#include <nlohmann/json.hpp>

#include "weft/interop/json/reader.hpp"

namespace weft::detail::json
{
/// Flags are written as 0 and 1, as ONNX has them.
template <class Json>
void write(Json& value, std::int64_t number)
{
    value = number;
}

/// An empty one is the default.
template <class Json, class Number>
void write(Json& value, const std::optional<Number>& number)
{
    if (number) value = *number;
}

template <class Json>
void write(Json& value, const dims& list)
{
    value = typename Json::array_t(list.begin(), list.end());
}

template <class Json, std::same_as<double> Real>
void write(Json& value, Real number)
{
    value = number;
}

template <class Json>
void write(Json& value, const std::vector<double>& list)
{
    value = typename Json::array_t(list.begin(), list.end());
}

template <class Json, enumeration Enum>
void write(Json& value, Enum choice)
{
    const auto i = static_cast<std::size_t>(choice);
    if (i >= std::size(form<Enum>::words))
        refuse(error_kind::invalid_argument, form<Enum>::name, "{} is not one of its values", {i});
    value = std::string(form<Enum>::words[i]);
}

template <class Json, options Options>
void write(Json& value, const Options& source)
{
    const Options defaults;
    value = Json::object();
    form<Options>::fields([&](const char* key, auto member, auto... flag) {
        if constexpr (sizeof...(flag) > 0)
            if (static_cast<std::uint64_t>(source.*member) > 1)
                refuse(error_kind::invalid_argument, form<Options>::name, "{} must be 0 or 1, not {}",
                       {key, source.*member});
        if (source.*member != defaults.*member) json::write(value[key], source.*member);
    });
}
}  // namespace weft::detail::json

template <weft::detail::json::described T>
struct nlohmann::adl_serializer<T, void>
{
    template <class Json>
    static void from_json(const Json& value, T& target)
    {
        T parsed{};
        weft::detail::json::reader(value, weft::detail::json::form<T>::name, "the value").read(parsed);
        target = std::move(parsed);
    }

    template <class Json>
    static void to_json(Json& value, const T& source)
    {
        weft::detail::json::write(value, source);
    }
};
