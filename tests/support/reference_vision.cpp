// The operations on images and boxes by their definitions, in doubles.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
double tamed(double place) { return std::isnan(place) ? -1e15 : std::clamp(place, -1e15, 1e15); }

struct sampler
{
    const tensor& x;
    dims axes;
    weft::resize_mode mode;
    weft::pad_mode border;
    double value = 0;

    /// `index` holds the positions on the other axes.
    double at(dims index, const std::array<double, 3>& place, std::size_t done = 0) const
    {
        if (done == axes.size()) return x.type->load(x.at(index)).real();
        const double here = tamed(place.at(done));
        const std::size_t axis = to_size(axes[done]);
        double sum = 0;
        for (i64 tap = std::llround(here) - 2; tap <= std::llround(here) + 2; ++tap)
        {
            const double d = std::abs(static_cast<double>(tap) - here);
            const double cubic = d < 1   ? (1.25 * d - 2.25) * d * d + 1
                                 : d < 2 ? -0.75 * (((d - 5) * d + 8) * d - 4)
                                         : 0;
            const double weight = mode == weft::resize_mode::cubic    ? cubic
                                  : mode == weft::resize_mode::linear ? std::max(1 - d, 0.0)
                                  : tap == std::llrint(here)          ? 1
                                                                      : 0;
            index[axis] = bordered(tap, x.shape[axis], border);
            if (weight != 0) sum += weight * (index[axis] < 0 ? value : at(index, place, done + 1));
        }
        return sum;
    }
};

/// `value(index)` at each index, in the type of `x`.
template <class Value>
tensor tabulated(const tensor& x, const dims& shape, const Value& value)
{
    tensor out(element_of<double>, shape);
    for_each_index(shape, [&](const dims& index) { element_functions<double>::set(out.at(index), value(index)); });
    return stored_as(*x.type, out);
}

std::vector<double> finite_reals_of(const tensor& x)
{
    std::vector<double> values = reals_of(x);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) throw refused(true);
    return values;
}

using triple_of_reals = std::array<double, 3>;

triple_of_reals cross(const triple_of_reals& a, const triple_of_reals& b)
{
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot(const triple_of_reals& a, const triple_of_reals& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
}  // namespace

i64 bordered(i64 place, i64 extent, weft::pad_mode border)
{
    if (place >= 0 && place < extent) return place;
    if (border == weft::pad_mode::constant) return -1;
    if (border == weft::pad_mode::edge || extent == 1) return place < 0 ? 0 : extent - 1;
    const i64 period = border == weft::pad_mode::wrap      ? extent
                       : border == weft::pad_mode::reflect ? 2 * extent - 2
                                                           : 2 * extent;
    const i64 phase = (place % period + period) % period;
    return phase < extent ? phase : period - phase - (border == weft::pad_mode::symmetric ? 1 : 0);
}

std::vector<double> reals_of(const tensor& x)
{
    std::vector<double> values(to_size(x.count()));
    for (i64 i = 0; i < x.count(); ++i) values[to_size(i)] = x.type->load(x.at(i)).real();
    return values;
}

tensor gaussian_blur(const tensor& x, const weft::blur_options& options)
{
    const i64 radius = options.radius.value_or(std::llround(4 * options.sigma));
    require(options.sigma > 0 && !options.axes.empty() && radius >= 0 && radius < 1 << 19);
    std::vector<double> taps;
    for (i64 i = -radius; i <= radius; ++i)
        taps.push_back(std::exp(-std::pow(static_cast<double>(i) / options.sigma, 2) / 2));
    const double total = std::accumulate(taps.begin(), taps.end(), 0.0);
    for (double& tap : taps) tap /= total;
    return correlate(x, taps, options.axes, options.border);
}

tensor yuv_to_rgb(const tensor& y, const tensor& u, const tensor& v, weft::yuv_options options)
{
    require(y.rank() == 2 && u.rank() == 2 && u.shape == v.shape);
    for (const std::size_t axis : {0U, 1U})
        require(u.shape[axis] == y.shape[axis] || u.shape[axis] == (y.shape[axis] + 1) / 2);
    const double red = std::array{0.299, 0.2126, 0.2627}.at(static_cast<std::size_t>(options.matrix));
    const double blue = std::array{0.114, 0.0722, 0.0593}.at(static_cast<std::size_t>(options.matrix));
    const bool is_full = options.range == weft::yuv_range::full;
    return tabulated(y, joined(y.shape, {3}), [&](const dims& index) {
        const dims chroma{index[0] / (u.shape[0] == y.shape[0] ? 1 : 2), index[1] / (u.shape[1] == y.shape[1] ? 1 : 2)};
        const auto difference = [&](const tensor& plane) {
            return (plane.type->load(plane.at(chroma)).real() - 128) * (is_full ? 1 : 255.0 / 224);
        };
        const double given = y.type->load(y.at(part(index, 0, 2))).real();
        const double luma = is_full ? given : std::max(given - 16, 0.0) * 255 / 219;
        const double r = luma + 2 * (1 - red) * difference(v);
        const double b = luma + 2 * (1 - blue) * difference(u);
        return index[2] == 0 ? r : index[2] == 2 ? b : (luma - red * r - blue * b) / (1 - red - blue);
    });
}

tensor warp(const tensor& x, const tensor& matrices, const weft::warp_options& options)
{
    const std::size_t leading = matrices.rank() - 2;
    require(leading <= 1 && matrices.shape.back() == 3
            && (matrices.shape[leading] == 2 || matrices.shape[leading] == 3));
    const sampler image{x, axes_of(options.axes, x.rank()), options.mode, options.border, options.value};
    require(image.axes.size() == 2 && options.sizes.size() == 2);
    dims shape = x.shape;
    for (const std::size_t i : {0U, 1U}) shape[to_size(image.axes[i])] = options.sizes[i];
    shape = joined(part(matrices.shape, 0, leading), shape);
    const bool is_empty = tensor(*x.type, shape).count() == 0;
    require(is_empty || x.count() > 0);

    const std::vector<double> entries = finite_reals_of(matrices);
    std::vector<std::array<triple_of_reals, 3>> maps;
    for (auto next = entries.begin(); next != entries.end();)
    {
        std::array<triple_of_reals, 3> m{{{}, {}, {0, 0, 1}}};
        for (std::size_t i = 0; i < 3 * to_size(matrices.shape[leading]); ++i) m.at(i / 3).at(i % 3) = *next++;
        if (!options.inverse && dot(m[0], cross(m[1], m[2])) == 0) throw refused(true);

        // The adjugate is a multiple of the inverse, which gives the same places.
        const auto column = [&](std::size_t i) { return triple_of_reals{m[0].at(i), m[1].at(i), m[2].at(i)}; };
        maps.push_back(options.inverse ? m
                                       : std::array{cross(column(1), column(2)), cross(column(2), column(0)),
                                                    cross(column(0), column(1))});
    }
    return tabulated(x, shape, [&](const dims& whole) {
        const dims index = part(whole, leading, whole.size());
        const auto& m = maps[leading == 1 ? to_size(whole[0]) : 0];
        const triple_of_reals pixel{static_cast<double>(index[to_size(image.axes[1])]),
                                    static_cast<double>(index[to_size(image.axes[0])]), 1};
        return image.at(index, {dot(m[1], pixel) / dot(m[2], pixel), dot(m[0], pixel) / dot(m[2], pixel)});
    });
}

tensor grid_sample(const tensor& x, const tensor& grid, weft::sample_options options)
{
    require((x.rank() == 4 || x.rank() == 5) && grid.rank() == x.rank() && grid.shape[0] == x.shape[0]
            && grid.shape.back() == to_i64(x.rank()) - 2);
    const dims shape = joined(part(x.shape, 0, 2), part(grid.shape, 1, x.rank() - 1));
    require(count_of(shape) == 0 || x.count() > 0);
    const weft::pad_mode mirror = options.align_corners ? weft::pad_mode::reflect : weft::pad_mode::symmetric;
    const sampler image{x, part(iota(x.rank()), 2, x.rank()), options.mode,
                        std::array{weft::pad_mode::constant, weft::pad_mode::edge, mirror}.at(
                            static_cast<std::size_t>(options.padding_mode))};
    return tabulated(x, shape, [&](const dims& index) {
        triple_of_reals place{};
        for (std::size_t axis = 2; axis < x.rank(); ++axis)
        {
            const double share =
                (tamed(grid.type->load(grid.at(joined(without(index, {1}), {x.rank() - 1 - axis}))).real()) + 1) / 2;
            const auto extent = static_cast<double>(x.shape[axis]);
            place.at(axis - 2) = options.align_corners ? share * (extent - 1) : share * extent - 0.5;
        }
        return image.at(index, place);
    });
}

tensor roi_align(const tensor& x, const tensor& boxes, const tensor& images, const weft::roi_options& options)
{
    require(x.rank() == 4 && boxes.rank() == 2 && boxes.shape[1] == 4 && images.shape == dims{boxes.shape[0]}
            && options.sizes.size() == 2);
    require(options.sampling_ratio >= 0 && options.sampling_ratio <= 1 << 16);
    const dims shape = joined({boxes.shape[0], x.shape[1]}, options.sizes);
    const i64 outputs = tensor(*x.type, shape).count();
    require(outputs == 0 || (x.shape[2] > 0 && x.shape[3] > 0));
    for (i64 i = 0; i < images.count(); ++i)
        if (index_at(images, i) < 0 || index_at(images, i) >= x.shape[0]) throw refused(true);
    const std::vector<double> corners = finite_reals_of(boxes);
    if (options.sampling_ratio > 16) throw too_big();
    const sampler image{x, {2, 3}, weft::resize_mode::linear, weft::pad_mode::edge};
    return tabulated(x, shape, [&](const dims& index) {
        std::array<std::vector<double>, 2> places;
        double count = 1;
        for (const std::size_t axis : {0U, 1U})
        {
            const auto end = [&](std::size_t i) {
                return corners[4 * to_size(index[0]) + i - axis] * options.spatial_scale - (options.aligned ? 0.5 : 0);
            };
            const double bin = (options.aligned ? end(3) - end(1) : std::max(end(3) - end(1), 1.0))
                               / static_cast<double>(options.sizes[axis]);
            const double samples =
                options.sampling_ratio > 0 ? static_cast<double>(options.sampling_ratio) : std::ceil(bin);
            count *= std::max(samples, 1.0);
            for (i64 i = 0; i < std::llround(samples); ++i)
                if (const double place = end(1) + static_cast<double>(index[axis + 2]) * bin
                                         + (static_cast<double>(i) + 0.5) * (bin / samples);
                    place >= -1 && place <= static_cast<double>(x.shape[axis + 2]))
                    places.at(axis).push_back(place);
        }
        double sum = 0;
        for (const double row : places[0])
            for (const double column : places[1])
                sum += image.at({index_at(images, index[0]), index[1], 0, 0}, {row, column});
        return sum / count;
    });
}

tensor nms(const tensor& boxes, const tensor& scores, const tensor& classes, const weft::nms_options& options)
{
    require(boxes.rank() == 2 && boxes.shape[1] == 4 && scores.shape == dims{boxes.shape[0]}
            && classes.shape == scores.shape && options.max_count >= 0);
    const std::vector<double> numbers = finite_reals_of(boxes);
    const auto side = [&](i64 box, std::size_t axis) {
        const double a = numbers[4 * to_size(box) + axis];
        const double b = numbers[4 * to_size(box) + axis + 2];
        return options.centered ? std::pair(a - std::abs(b) / 2, a + std::abs(b) / 2)
                                : std::pair(std::min(a, b), std::max(a, b));
    };
    const auto shared = [&](i64 a, i64 b) {
        double area = 1;
        for (const std::size_t axis : {0U, 1U})
            area *= std::max(std::min(side(a, axis).second, side(b, axis).second)
                                 - std::max(side(a, axis).first, side(b, axis).first),
                             0.0);
        return area;
    };
    const tensor order = sorted(scores, 0, weft::sorting::descending).second;
    std::vector<i64> kept;
    for (i64 i = 0; i < order.count() && to_i64(kept.size()) < options.max_count; ++i)
    {
        const i64 box = index_at(order, i);
        const auto covers = [&](i64 other) {
            const double overlap = shared(box, other);
            return index_at(classes, box) == index_at(classes, other) && overlap > 0
                   && overlap / (shared(box, box) + shared(other, other) - overlap) > options.iou_threshold;
        };
        if (scores.type->load(scores.at(box)).real() > options.score_threshold && std::ranges::none_of(kept, covers))
            kept.push_back(box);
    }
    tensor out(element_of<i64>, {kept.size()});
    for (i64 i = 0; i < out.count(); ++i) element_functions<i64>::set(out.at(i), kept[to_size(i)]);
    return out;
}
}  // namespace support::reference
