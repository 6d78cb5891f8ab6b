// weft's option structs, enumerations and dims to and from nlohmann::json.
//
//     auto options = nlohmann::json::parse(R"({"kernel_shape": [3, 3], "ceil_mode": 1})").get<weft::pool_options>();
//     nlohmann::json attributes = options;
//
// Keys are the fields' names, which are ONNX's and StableHLO's. Absent keys take their defaults, and defaults are not
// written. An unknown key or a value of the wrong kind is refused by name, and leaves the target as it was. Whether the
// values suit a tensor is for the operation to say.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "weft/core/arithmetic.hpp"
#include "weft/core/attributes.hpp"
#include "weft/core/dims.hpp"
#include "weft/core/dtype.hpp"
#include "weft/core/error.hpp"
#include "weft/core/options.hpp"
#include "weft/core/resize_options.hpp"

namespace weft::detail::json
{
/// How a `T` is spelt: its `name` for messages, and an enumeration's `words` in order or a struct's `fields`.
template <class T>
struct form
{
};

template <class T>
concept described = requires { form<T>::name; };

template <>
struct form<dims>
{
    static constexpr std::string_view name = "dims";
};

template <>
struct form<auto_pad>
{
    static constexpr std::string_view name = "auto_pad";
    static constexpr std::string_view words[] = {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"};
};

template <>
struct form<pad_mode>
{
    static constexpr std::string_view name = "pad_mode";
    static constexpr std::string_view words[] = {"constant", "edge", "reflect", "symmetric", "wrap"};
};

template <>
struct form<bounds>
{
    static constexpr std::string_view name = "bounds";
    static constexpr std::string_view words[] = {"error", "clamp", "drop", "trim"};
};

template <>
struct form<order>
{
    static constexpr std::string_view name = "order";
    static constexpr std::string_view words[] = {"row_major", "column_major"};
};

template <>
struct form<direction>
{
    static constexpr std::string_view name = "direction";
    static constexpr std::string_view words[] = {"forward", "backward"};
};

template <>
struct form<depth_mode>
{
    static constexpr std::string_view name = "depth_mode";
    static constexpr std::string_view words[] = {"DCR", "CRD"};
};

template <>
struct form<reduced_axes>
{
    static constexpr std::string_view name = "reduced_axes";
    static constexpr std::string_view words[] = {"drop", "keep"};
};

template <>
struct form<ties>
{
    static constexpr std::string_view name = "ties";
    static constexpr std::string_view words[] = {"first", "last"};
};

template <>
struct form<resize_mode>
{
    static constexpr std::string_view name = "resize_mode";
    static constexpr std::string_view words[] = {"nearest", "linear", "cubic"};
};

template <>
struct form<coordinate_transformation_mode>
{
    static constexpr std::string_view name = "coordinate_transformation_mode";
    static constexpr std::string_view words[] = {"half_pixel",    "half_pixel_symmetric", "pytorch_half_pixel",
                                                 "align_corners", "asymmetric",           "tf_crop_and_resize"};
};

template <>
struct form<nearest_mode>
{
    static constexpr std::string_view name = "nearest_mode";
    static constexpr std::string_view words[] = {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"};
};

template <>
struct form<keep_aspect_ratio_policy>
{
    static constexpr std::string_view name = "keep_aspect_ratio_policy";
    static constexpr std::string_view words[] = {"stretch", "not_larger", "not_smaller"};
};

template <>
struct form<dtype>
{
    static constexpr std::string_view name = "dtype";
    static constexpr auto words = [] {
        std::array<std::string_view, static_cast<std::size_t>(dtype::complex128) + 1> all;
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = to_string(static_cast<dtype>(i));
        return all;
    }();
};

/// Marks a field that may only be true, false, 0 or 1.
struct as_flag
{
};

template <>
struct form<pool_options>
{
    static constexpr std::string_view name = "pool_options";

    static void fields(auto visit)
    {
        visit("kernel_shape", &pool_options::kernel_shape);
        visit("strides", &pool_options::strides);
        visit("pads", &pool_options::pads);
        visit("dilations", &pool_options::dilations);
        visit("auto_pad", &pool_options::auto_pad);
        visit("ceil_mode", &pool_options::ceil_mode, as_flag{});
        visit("storage_order", &pool_options::storage_order, as_flag{});
        visit("count_include_pad", &pool_options::count_include_pad, as_flag{});
    }
};

template <>
struct form<patch_options>
{
    static constexpr std::string_view name = "patch_options";

    static void fields(auto visit)
    {
        visit("block_shape", &patch_options::block_shape);
        visit("strides", &patch_options::strides);
        visit("pads", &patch_options::pads);
        visit("dilations", &patch_options::dilations);
    }
};

template <>
struct form<resize_options>
{
    static constexpr std::string_view name = "resize_options";

    static void fields(auto visit)
    {
        visit("sizes", &resize_options::sizes);
        visit("scales", &resize_options::scales);
        visit("axes", &resize_options::axes);
        visit("mode", &resize_options::mode);
        visit("antialias", &resize_options::antialias, as_flag{});
        visit("coordinate_transformation_mode", &resize_options::coordinate_transformation_mode);
        visit("cubic_coeff_a", &resize_options::cubic_coeff_a);
        visit("exclude_outside", &resize_options::exclude_outside, as_flag{});
        visit("extrapolation_value", &resize_options::extrapolation_value);
        visit("keep_aspect_ratio_policy", &resize_options::keep_aspect_ratio_policy);
        visit("nearest_mode", &resize_options::nearest_mode);
        visit("roi", &resize_options::roi);
    }
};

template <>
struct form<pad_options>
{
    static constexpr std::string_view name = "pad_options";

    static void fields(auto visit)
    {
        visit("low", &pad_options::low);
        visit("high", &pad_options::high);
        visit("interior", &pad_options::interior);
        visit("mode", &pad_options::mode);
    }
};

template <>
struct form<cumsum_options>
{
    static constexpr std::string_view name = "cumsum_options";

    static void fields(auto visit)
    {
        visit("exclusive", &cumsum_options::exclusive, as_flag{});
        visit("reverse", &cumsum_options::reverse, as_flag{});
    }
};

template <>
struct form<gather_dims>
{
    static constexpr std::string_view name = "gather_dims";

    static void fields(auto visit)
    {
        visit("offset_dims", &gather_dims::offset_dims);
        visit("collapsed_slice_dims", &gather_dims::collapsed_slice_dims);
        visit("start_index_map", &gather_dims::start_index_map);
        visit("index_vector_dim", &gather_dims::index_vector_dim);
        visit("slice_sizes", &gather_dims::slice_sizes);
        visit("operand_batching_dims", &gather_dims::operand_batching_dims);
        visit("start_indices_batching_dims", &gather_dims::start_indices_batching_dims);
    }
};

template <>
struct form<scatter_dims>
{
    static constexpr std::string_view name = "scatter_dims";

    static void fields(auto visit)
    {
        visit("update_window_dims", &scatter_dims::update_window_dims);
        visit("inserted_window_dims", &scatter_dims::inserted_window_dims);
        visit("scatter_dims_to_operand_dims", &scatter_dims::scatter_dims_to_operand_dims);
        visit("index_vector_dim", &scatter_dims::index_vector_dim);
        visit("input_batching_dims", &scatter_dims::input_batching_dims);
        visit("scatter_indices_batching_dims", &scatter_dims::scatter_indices_batching_dims);
    }
};

template <class T>
concept enumeration = described<T> && std::is_enum_v<T>;

template <class T>
concept options = described<T> && std::is_aggregate_v<T>;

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

/// Flags are written as 0 and 1, as ONNX has them.
template <class Json>
void write(Json& value, std::int64_t number)
{
    value = number;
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
