// Resizing and the adaptive pools, by their definitions.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
using mapping = weft::coordinate_transformation_mode;

struct ratio
{
    wide above;
    wide below;

    double value() const { return static_cast<double>(above) / static_cast<double>(below); }
};

struct scaled_axis
{
    std::size_t axis;
    i64 inputs;
    ratio scale{1, 1};
    i64 outputs = 0;
    double start = 0;
    double end = 1;
};

/// Scales are multiples of this, so that they too are exact.
constexpr i64 scale_unit = 1024;

std::vector<scaled_axis> scaled_axes(const dims& shape, const weft::resize_options& options)
{
    std::vector<scaled_axis> axes;
    for (const i64 axis : options.axes.empty() ? iota(shape.size()) : axes_of(options.axes, shape.size()))
        axes.push_back({to_size(axis), shape[to_size(axis)]});
    const bool crops = options.coordinate_transformation_mode == mapping::tf_crop_and_resize;
    require(options.sizes.empty() || options.scales.empty());
    require(options.sizes.size() + options.scales.size() == axes.size());
    require(!crops || options.roi.size() == 2 * axes.size());
    require(options.mode != weft::resize_mode::area || options.coordinate_transformation_mode < mapping::align_corners);
    require(!options.antialias || options.mode != weft::resize_mode::nearest);

    using policy = weft::keep_aspect_ratio_policy;
    const bool keeps_aspect = options.scales.empty() && options.keep_aspect_ratio_policy != policy::stretch;
    std::vector<ratio> scales;
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        scaled_axis& along = axes[i];
        if (crops) along.start = options.roi[i];
        if (crops) along.end = options.roi[axes.size() + i];
        require(std::isfinite(along.start) && std::isfinite(along.end));
        if (options.scales.empty())
        {
            require(options.sizes[i] >= 0 && (along.inputs > 0 || options.sizes[i] == 0 || keeps_aspect));
            along.scale = {options.sizes[i], along.inputs};
            along.outputs = options.sizes[i];
            if (along.inputs > 0) scales.push_back(along.scale);
            continue;
        }
        require(options.scales[i] > 0 && std::isfinite(options.scales[i]));
        along.scale = {static_cast<i64>(options.scales[i] * scale_unit), scale_unit};
        along.outputs = extent_of(along.inputs * along.scale.above / scale_unit);
    }
    if (!keeps_aspect) return axes;
    std::ranges::sort(scales, [](ratio a, ratio b) { return a.above * b.below < b.above * a.below; });
    for (scaled_axis& along : axes)
    {
        if (scales.empty()) along.scale = {1, 1};
        else along.scale = options.keep_aspect_ratio_policy == policy::not_larger ? scales.front() : scales.back();
        along.outputs = extent_of((2 * along.scale.above * along.inputs + along.scale.below) / (2 * along.scale.below));
    }
    return axes;
}

/// Each is one division of integers, so it is whole or half only if the true value is.
double coordinate(const scaled_axis& along, i64 i, mapping mode)
{
    const auto [p, q] = along.scale;
    const wide n = along.inputs;
    const bool is_lone = n * p <= q;
    const auto last = static_cast<double>(n - 1);
    switch (mode)
    {
    case mapping::asymmetric: return ratio{i * q, p}.value();
    case mapping::align_corners: return is_lone ? 0 : ratio{i * (n - 1) * q, n * p - q}.value();
    case mapping::half_pixel_symmetric: return ratio{n * p - along.outputs * q + (2 * i + 1) * q - p, 2 * p}.value();
    case mapping::tf_crop_and_resize:
        if (is_lone) return (along.start + along.end) * last / 2;
        return along.start * last
               + static_cast<double>(i) * (along.end - along.start) * last / (ratio{n * p, q}.value() - 1);
    default: return is_lone && mode == mapping::pytorch_half_pixel ? 0 : ratio{(2 * i + 1) * q - p, 2 * p}.value();
    }
}

i64 nearest_to(double x, weft::nearest_mode mode)
{
    if (mode == weft::nearest_mode::floor) return std::llround(std::floor(x));
    if (mode == weft::nearest_mode::ceil) return std::llround(std::ceil(x));
    return std::llround(mode == weft::nearest_mode::round_prefer_ceil ? std::floor(x + 0.5) : std::ceil(x - 0.5));
}

using weighted_taps = std::vector<std::pair<i64, double>>;

weighted_taps filter_at(double x, const scaled_axis& along, const weft::resize_options& options)
{
    const double scale = options.antialias ? std::min(along.scale.value(), 1.0) : 1;
    const double a = options.cubic_coeff_a;
    weighted_taps taps;
    double total = 0;
    for (i64 at = std::llround(x - 3 / scale) - 1; at <= std::llround(x + 3 / scale) + 1; ++at)
    {
        const double d = std::abs(static_cast<double>(at) - x) * scale;
        const double cubic = d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : d < 2 ? a * (((d - 5) * d + 8) * d - 4) : 0;
        const auto sinc = [](double t) { return t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t); };
        const double weight = options.mode == weft::resize_mode::cubic    ? cubic
                              : options.mode == weft::resize_mode::linear ? std::max(1 - d, 0.0)
                              : d < 3                                     ? sinc(d) * sinc(d / 3)
                                                                          : 0;
        const i64 held = std::clamp<i64>(at, 0, along.inputs - 1);
        if (weight == 0 || (options.exclude_outside && held != at)) continue;
        taps.emplace_back(held, weight);
        total += weight;
    }
    if (taps.empty()) return {{x < 0 ? 0 : along.inputs - 1, 1}};
    for (auto& tap : taps) tap.second /= total;
    return taps;
}

/// In units of `1 / outputs`, output `i` covers `inputs` from `i * inputs` on.
weighted_taps covered_by(i64 i, const scaled_axis& along)
{
    weighted_taps taps;
    for (i64 at = i * along.inputs / along.outputs; at * along.outputs < (i + 1) * along.inputs; ++at)
    {
        const i64 shared =
            std::min((at + 1) * along.outputs, (i + 1) * along.inputs) - std::max(at * along.outputs, i * along.inputs);
        taps.emplace_back(at, ratio{shared, along.inputs}.value());
    }
    return taps;
}

/// `x` with one axis resampled, in doubles.
tensor filtered(const tensor& x, std::size_t axis, const std::vector<weighted_taps>& outputs)
{
    dims shape = x.shape;
    shape[axis] = to_i64(outputs.size());
    tensor out(element_of<double>, shape);
    const auto inner = static_cast<i64>(count_of(part(shape, axis + 1, shape.size())));
    for (i64 i = 0, count = out.count(); i < count; ++i)
    {
        const i64 first = i / inner / shape[axis] * x.shape[axis] * inner + i % inner;
        double sum = 0;
        for (const auto& [at, weight] : outputs[to_size(i / inner % shape[axis])])
            sum += weight * x.type->load(x.at(first + at * inner)).real();
        element_functions<double>::set(out.at(i), sum);
    }
    return out;
}

void store_rounded(const element& type, std::byte* place, double value)
{
    if (type.store == nullptr) return static_cast<void>(std::memset(place, 0, type.width));
    const double values = std::ldexp(1, 8 * static_cast<int>(type.width));
    const double least = type.is_signed ? -values / 2 : 0;
    type.store(place, type.is_integer ? std::clamp(std::nearbyint(value), least, least + values - 1) : value);
}

dims adaptive_shape(const dims& input, const dims& sizes)
{
    require(input.size() >= 3 && sizes.size() == input.size() - 2);
    for (std::size_t i = 0; i < sizes.size(); ++i) require(sizes[i] >= 0 && input[i + 2] > 0);
    return joined(part(input, 0, 2), sizes);
}

std::pair<i64, i64> adaptive_window(i64 i, i64 inputs, i64 outputs)
{
    return {i * inputs / outputs, ((i + 1) * inputs + outputs - 1) / outputs};
}
}  // namespace

tensor stored_as(const element& type, const tensor& x)
{
    tensor out(type, x.shape);
    for (i64 i = 0, count = x.count(); i < count; ++i) store_rounded(type, out.at(i), x.type->load(x.at(i)).real());
    return out;
}

tensor correlate(const tensor& x, const std::vector<double>& taps, const dims& axes, weft::pad_mode border)
{
    tensor out = x;
    for (const i64 axis : axes_of(axes, x.rank()))
    {
        if (x.count() == 0) break;
        std::vector<weighted_taps> outputs(to_size(x.shape[to_size(axis)]));
        if (wide{x.count()} * taps.size() > 8 * most_elements) throw too_big();
        for (std::size_t i = 0; i < outputs.size(); ++i)
            for (std::size_t k = 0; k < taps.size(); ++k)
                if (const i64 at = bordered(to_i64(i + k) - to_i64(taps.size() / 2), to_i64(outputs.size()), border);
                    at >= 0)
                    outputs[i].emplace_back(at, taps[k]);
        out = filtered(out, to_size(axis), outputs);
    }
    return stored_as(*x.type, out);
}

tensor resize(const tensor& x, const weft::resize_options& options)
{
    const std::vector<scaled_axis> axes = scaled_axes(x.shape, options);
    dims shape = x.shape;
    for (const scaled_axis& along : axes) shape[along.axis] = along.outputs;
    if (tensor empty(*x.type, shape); empty.count() == 0) return empty;

    const mapping mode = options.coordinate_transformation_mode;
    const bool picks = options.mode == weft::resize_mode::nearest;
    tensor out = x;
    for (const scaled_axis& along : axes)
    {
        dims picked_inputs;
        std::vector<weighted_taps> taps;
        for (i64 i = 0; i < along.outputs; ++i)
        {
            const double at = coordinate(along, i, mode);
            if (picks)
                picked_inputs.push_back(std::clamp<i64>(nearest_to(at, options.nearest_mode), 0, along.inputs - 1));
            else
                taps.push_back(options.mode == weft::resize_mode::area ? covered_by(i, along)
                                                                       : filter_at(at, along, options));
        }
        dims next = out.shape;
        next[along.axis] = along.outputs;
        const auto locate = [&](const dims& to, dims& from) {
            from = to;
            from[along.axis] = picked_inputs[to_size(to[along.axis])];
        };
        out = picks ? remap(out, next, locate) : filtered(out, along.axis, taps);
    }
    if (!picks) out = stored_as(*x.type, out);
    if (mode != mapping::tf_crop_and_resize) return out;
    for_each_index(shape, [&](const dims& index) {
        for (const scaled_axis& along : axes)
            if (const double at = coordinate(along, index[along.axis], mode);
                at < 0 || at > static_cast<double>(along.inputs - 1))
                store_rounded(*x.type, out.at(index), options.extrapolation_value);
    });
    return out;
}

tensor adaptive_average_pool(const tensor& x, const dims& sizes)
{
    const dims shape = adaptive_shape(x.shape, sizes);
    if (tensor empty(*x.type, shape); empty.count() == 0) return empty;
    tensor out = x;
    for (std::size_t axis = 2; axis < shape.size(); ++axis)
    {
        std::vector<weighted_taps> taps(to_size(shape[axis]));
        for (i64 i = 0; i < shape[axis]; ++i)
        {
            const auto [first, end] = adaptive_window(i, x.shape[axis], shape[axis]);
            for (i64 at = first; at < end; ++at) taps[to_size(i)].emplace_back(at, ratio{1, end - first}.value());
        }
        out = filtered(out, axis, taps);
    }
    return stored_as(*x.type, out);
}

tensor adaptive_max_pool(const tensor& x, const dims& sizes)
{
    tensor out(*x.type, adaptive_shape(x.shape, sizes));
    for_each_index(out.shape, [&](const dims& index) {
        dims corner = index;
        dims window = index;
        for (std::size_t axis = 0; axis < index.size(); ++axis)
        {
            const auto [first, end] = adaptive_window(index[axis], x.shape[axis], out.shape[axis]);
            corner[axis] = first;
            window[axis] = end - first;
        }
        out.copy_element(out.at(index), x.at(corner));
        for_each_index(window, [&](const dims& tap) {
            x.type->combine(combiner::max, out.at(index), x.at(offset_of(corner, x.shape) + offset_of(tap, x.shape)));
        });
    });
    return out;
}
}  // namespace support::reference
