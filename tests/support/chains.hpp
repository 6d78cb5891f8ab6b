// Random chains of operations, each of which can be run by eager calls and as a pipeline.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <weft/weft.hpp>

#include "support/choices.hpp"

namespace support
{
/// No finite value in a chain is negative, so that sums do not cancel and their rounding stays small. Chains
/// of bytes and 16-bit floats have no link whose rounding may differ, since later links would magnify that.
template <class T>
class chain
{
public:
    using dims = weft::dims;
    using i64 = std::int64_t;

    /// Results have from `least` to `most` elements.
    chain(choices& source, const weft::view<const T>& input, std::size_t length, i64 least, i64 most)
        : source_(source), built_{weft::lazy(input)}, least_(least), most_(most)
    {
        for (int tries = 0; links_.size() < length && tries < 200; ++tries) add_one();
    }

    /// Views stay lazy, and every other result is stored.
    weft::view<const T> eagerly(const weft::view<const T>& input) const { return run(input, &link::eager); }

    /// The same into `out`. A result that is already an array of its own stays there, as after an `_into` form.
    void write_eagerly(const weft::view<T>& out, const weft::view<const T>& input) const
    {
        if (const weft::view<const T> result = eagerly(input); !ends_stored_) weft::assign(out, result);
    }

    weft::pipeline<T> lazily(const weft::pipeline<T>& input) const { return run(input, &link::piped); }

    const dims& shape() const { return built_.back().extents(); }

    std::string text;
    std::string disagreement;  ///< about a call that the pipeline refused, and the eager call did not refuse alike
    std::size_t highest_rank = 0;
    bool is_exact = true;  ///< no step rounds

private:
    /// Of the last result, and of an earlier one.
    template <class X>
    using function = std::function<X(const X&, const X&)>;

    struct link
    {
        std::size_t earlier;
        function<weft::view<const T>> eager;
        function<weft::pipeline<T>> piped;
    };

    template <class X>
    X run(const X& input, function<X> link::* form) const
    {
        std::vector<X> results{input};
        results.reserve(links_.size() + 1);
        for (const link& next : links_) results.push_back((next.*form)(results.back(), results[next.earlier]));
        return results.back();
    }

    /// Keeps a call unless it is refused or has the wrong size.
    template <class Call>
    void add(const std::string& words, const Call& call, bool rounds = false)
    {
        using result = std::invoke_result_t<Call, weft::view<const T>&, weft::view<const T>&>;
        if constexpr (!std::is_same_v<typename result::value_type, T>)
            add(words, [call](auto& x, auto& y) { return xt::cast<T>(call(x, y)); }, rounds);
        else if (try_link(words, {earlier_, call, call}, rounds)) ends_stored_ = !weft::detail::weft_view<result>;
    }

    /// The same for a call that only chains of floats and doubles make.
    template <class Call>
    void add_rounding([[maybe_unused]] const std::string& words, [[maybe_unused]] const Call& call)
    {
        if constexpr (std::is_floating_point_v<T>) add(words, call, true);
    }

    [[gnu::noinline]] bool try_link(const std::string& words, const link& next, bool rounds)
    {
        try
        {
            const weft::pipeline<T> result = next.piped(built_.back(), built_[next.earlier]);
            if (const auto size = static_cast<i64>(result.size()); size < least_ || size > most_) return false;
            built_.push_back(result);
        }
        catch (const weft::error& refused)
        {
            if (!refuses_eagerly(next, refused))
                disagreement += words + " on " + to_string(shape()) + ": " + refused.what() + "; ";
            return false;
        }
        links_.push_back(next);
        highest_rank = std::max({highest_rank, shape().size(), built_[0].dimension()});
        is_exact = is_exact && !rounds;
        text += words + " -> " + to_string(shape()) + "; ";
        return true;
    }

    bool refuses_eagerly(const link& next, const weft::error& wanted) const
    {
        const T zero{};
        const auto zeros = [&](const dims& extents) { return weft::broadcast(weft::wrap(&zero, {}), extents); };
        try
        {
            static_cast<void>(next.eager(zeros(shape()), zeros(built_[next.earlier].extents())));
            return false;
        }
        catch (const weft::error& refused)
        {
            return refused.kind() == wanted.kind();
        }
    }

    void add_one()
    {
        earlier_ = built_.size() - 1 - source_.below(built_.size());
        const std::size_t rank = shape().size();
        axis_ = static_cast<i64>(source_.below(std::max<std::size_t>(rank, 1)));
        extent_ = rank == 0 ? 1 : shape()[static_cast<std::size_t>(axis_)];
        const auto families = {&chain::add_view,       &chain::add_arithmetic, &chain::add_assembly,
                               &chain::add_window,     &chain::add_reduction,  &chain::add_indexing,
                               &chain::add_model_step, &chain::add_vision};
        (this->*source_.among(families))();
    }

    std::string on_axis(const char* name, i64 argument) const
    {
        return name + (' ' + std::to_string(argument)) + " on " + std::to_string(axis_);
    }

    /// The elements regrouped, with one factor moved between two axes, or with two axes merged.
    dims regrouped()
    {
        dims other = shape();
        if (other.empty()) return {1};
        const i64 factor = source_.among<i64>({2, 3, 4, 7, extent_});
        if (factor == 0 || extent_ % factor != 0) return {-1};
        other[static_cast<std::size_t>(axis_)] /= factor;
        const std::size_t place = source_.below(other.size());
        if (source_.one_in(2)) other.insert(other.begin() + place, factor);
        else other[place] *= factor;
        if (other[static_cast<std::size_t>(axis_)] == 1) other.erase(other.begin() + axis_);
        return other;
    }

    void add_view()
    {
        const i64 axis = axis_;
        const i64 step = source_.among<i64>({1, 1, -1, 2, -3});
        const i64 first = source_.between(0, extent_ / 3);
        const i64 size = source_.between(1, 3);
        const dims order = source_.permutation(shape().size());
        const dims other = regrouped();
        const weft::order reading = source_.one_in(4) ? weft::order::column_major : weft::order::row_major;
        switch (source_.below(7))
        {
        case 0: return add("transpose " + to_string(order), [=](auto& x, auto&) { return weft::transpose(x, order); });
        case 1:
            return add(on_axis("slice by", step), [=](auto& x, auto&) {
                return weft::slice_axis(x, axis, step > 0 ? first : -1 - first, {}, step);
            });
        case 2:
            return add(on_axis("broadcast", size),
                       [=](auto& x, auto&) { return weft::broadcast_along_axis(x, axis, size); });
        case 3: return add(on_axis("select", first), [=](auto& x, auto&) { return weft::select(x, axis, first); });
        case 4:
            return add(on_axis("windows of", size),
                       [=](auto& x, auto&) { return weft::sliding_windows(x, {axis}, {size}, {std::abs(step)}); });
        default: return add("reshape", [=](auto& x, auto&) { return weft::reshape(x, other, reading); });
        }
    }

    void add_arithmetic()
    {
        const i64 axis = axis_;
        const dims order = source_.permutation(shape().size());
        const std::string other = " #" + std::to_string(earlier_);
        switch (source_.below(5))
        {
        case 0: return add("scale", [](auto& x, auto&) { return x * T{2} + T{1}; });
        case 1: return add_rounding("sqrt", [](auto& x, auto&) { return xt::sqrt(x); });
        case 2: return add("plus" + other, [](auto& x, auto& y) { return x + y; });
        case 3: return add(on_axis("plus flipped", 0), [=](auto& x, auto&) { return x + weft::flip(x, axis); });
        default: return add("plus transposed" + other, [=](auto& x, auto& y) { return x + weft::transpose(y, order); });
        }
    }

    void add_assembly()
    {
        const i64 axis = axis_;
        const std::size_t rank = shape().size();
        const i64 count = source_.between(0, 3);
        const dims counts = extent_ > 4096 ? dims{count} : source_.list(static_cast<std::size_t>(extent_), 0, 3);
        const dims reps = source_.list(rank, 1, 2);
        const dims shifts = source_.list(2, -9, 9);
        const dims axes{axis, source_.between(-1, axis)};
        const auto widths = [&](i64 low, i64 high) {
            dims list = source_.list(rank, low, high);
            for (i64& width : list) width = source_.one_in(2) ? width : 0;
            return list;
        };
        const auto mode = static_cast<weft::pad_mode>(source_.one_in(3) ? 0 : source_.below(5));
        const weft::pad_options borders{widths(-1, 7), widths(-1, 3),
                                        widths(0, mode == weft::pad_mode::constant && source_.one_in(3) ? 2 : 0), mode};
        const weft::depth_mode depth = source_.among({weft::depth_mode::dcr, weft::depth_mode::crd});
        switch (source_.below(10))
        {
        case 0:
            return add(on_axis("concatenate", 2), [=](auto& x, auto& y) { return weft::concatenate({y, x}, axis); });
        case 1:
            return add(on_axis("stack", 3), [=](auto& x, auto& y) { return weft::stack({x, y, x}, axis - count % 2); });
        case 2: return add("tile " + to_string(reps), [=](auto& x, auto&) { return weft::tile(x, reps); });
        case 3: return add(on_axis("repeat", count), [=](auto& x, auto&) { return weft::repeat(x, count, axis); });
        case 4: return add(on_axis("repeat each", 0), [=](auto& x, auto&) { return weft::repeat(x, counts, axis); });
        case 5:
            return add("roll " + to_string(shifts) + to_string(axes),
                       [=](auto& x, auto&) { return weft::roll(x, shifts, axes); });
        case 6:
            return add("trade depth", [=](auto& x, auto&) {
                return count < 2 ? weft::depth_to_space(x, 2, depth) : weft::space_to_depth(x, 2, depth);
            });
        default:
            return add("pad mode " + std::to_string(static_cast<int>(mode)) + to_string(borders.low)
                           + to_string(borders.high) + to_string(borders.interior),
                       [=](auto& x, auto&) { return weft::pad(x, borders, 5); });
        }
    }

    void add_window()
    {
        const std::size_t spatial = std::max<std::size_t>(shape().size(), 2) - 2;
        weft::pool_options pool{source_.list(spatial, 1, 3), source_.list(spatial, 1, 2),
                                source_.list(2 * spatial, 0, source_.among<i64>({0, 1, 1, 4})),
                                source_.list(spatial, 1, source_.one_in(4) ? 2 : 1)};
        pool.ceil_mode = source_.one_in(3);
        pool.count_include_pad = source_.one_in(2);
        pool.storage_order = source_.between(0, 1);
        const weft::patch_options patches{pool.kernel_shape, pool.strides, pool.pads, pool.dilations};
        const std::string window =
            to_string(pool.kernel_shape) + to_string(pool.strides) + to_string(pool.pads) + to_string(pool.dilations);

        weft::resize_options scaling{
            .sizes = {source_.between(extent_ / 3, 2 * extent_)},
            .axes = {axis_},
            .mode = static_cast<weft::resize_mode>(source_.below(std::is_floating_point_v<T> ? 2 : 1))};
        scaling.antialias = scaling.mode == weft::resize_mode::linear && source_.one_in(3);
        scaling.coordinate_transformation_mode = static_cast<weft::coordinate_transformation_mode>(source_.below(6));
        scaling.roi = {static_cast<double>(source_.between(-2, 3)) / 8,
                       static_cast<double>(source_.between(5, 10)) / 8};
        dims sizes;
        while (sizes.size() < spatial) sizes.push_back(source_.between(1, shape()[sizes.size() + 2] + 1));
        switch (source_.below(8))
        {
        case 0:
        case 1: return add("max_pool " + window, [=](auto& x, auto&) { return weft::max_pool(x, pool); });
        case 2:
            return add_rounding("average_pool " + window, [=](auto& x, auto&) { return weft::average_pool(x, pool); });
        case 3: return add("im2col " + window, [=](auto& x, auto&) { return weft::im2col(x, patches); });
        case 4:
            if (is_exact)
                add("pool indices " + window,
                    [=](auto& x, auto&) { return as_values(weft::max_pool_with_indices(x, pool).indices); });
            return;
        case 5: return add("adaptive_max_pool", [=](auto& x, auto&) { return weft::adaptive_max_pool(x, sizes); });
        default:
            return add(
                on_axis("resize in mode", static_cast<i64>(scaling.mode)),
                [=](auto& x, auto&) { return weft::resize(x, scaling); }, scaling.mode != weft::resize_mode::nearest);
        }
    }

    struct pair_sums
    {
        i64 axis;

        void operator()(const weft::view<T>& out, const weft::view<const T>& in) const
        {
            weft::assign(out, weft::slice_axis(in, axis, 0, -1) + weft::slice_axis(in, axis, 1, {}));
        }
    };

    weft::tile_options pairs_on(i64 axis, bool is_whole) const
    {
        weft::tile_options options{.window = dims::filled(std::max<std::size_t>(shape().size(), 1), 1)};
        options.window[static_cast<std::size_t>(axis)] = 2;
        if (is_whole) options.whole_axes = {axis};
        return options;
    }

    void add_reduction()
    {
        const i64 axis = axis_;
        const dims axes = source_.one_in(3) && axis > 0 ? dims{axis, source_.between(0, axis - 1)} : dims{axis};
        const weft::reduced_axes form = source_.among({weft::reduced_axes::drop, weft::keep_dims});
        const i64 k = source_.between(0, extent_);
        switch (source_.below(8))
        {
        case 7:
            return add_rounding(on_axis("mean and sum of products", 0), [=](auto& x, auto&) {
                return weft::mean(x * weft::flip(x, axis), -1, form) / (weft::sum(x + x, -1, form) + T{1});
            });
        case 5:
            if (is_exact)
                add(on_axis("top_k", k), [=](auto& x, auto&) {
                    auto best = weft::top_k(x, k, axis);
                    return std::move(best.values) + as_values(std::move(best.indices));
                });
            return;
        case 6:
            return add(on_axis("map_tiles", k % 2), [=, options = pairs_on(axis, k % 2 == 0)](auto& x, auto&) {
                return weft::map_tiles<T>(pair_sums{axis}, options, x);
            });
        case 0: return add_rounding("sum " + to_string(axes), [=](auto& x, auto&) { return weft::sum(x, axes, form); });
        case 1: return add("amax " + to_string(axes), [=](auto& x, auto&) { return weft::amax(x, axes, form); });
        case 2:
            return add_rounding("plus mean " + to_string(axes),
                                [=](auto& x, auto&) { return x + weft::mean(x, axes, weft::keep_dims); });
        case 3: return add_rounding(on_axis("cumsum", 0), [=](auto& x, auto&) { return weft::cumsum(x, axis); });
        default:
            if (is_exact) add(on_axis("argmax", 0), [=](auto& x, auto&) { return as_values(weft::argmax(x, axis)); });
        }
    }

    void add_model_step()
    {
        const i64 axis = axis_;
        const weft::sorting order = source_.among({weft::sorting::ascending, weft::sorting::descending});
        const auto small = [](auto& x) { return weft::minimum(x, T{8}); };  // exponentials magnify rounding
        switch (source_.below(7))
        {
        case 0:
            return add_rounding(on_axis("softmax", 0), [=](auto& x, auto&) { return weft::softmax(small(x), axis); });
        case 1:
            return add_rounding(on_axis("rms_norm", 0),
                                [=](auto& x, auto& y) { return weft::rms_norm(x, y, {.axes = {axis}}); });
        case 2:
            return add_rounding(on_axis("layer_norm", 0),
                                [=](auto& x, auto&) { return weft::layer_norm(small(x), 1, 3, {{axis}, 64}); });
        case 3:
            return add_rounding(on_axis("logsumexp", 0),
                                [=](auto& x, auto&) { return weft::logsumexp(weft::silu(x) + T{1}, axis); });
        case 4:
            if (is_exact)
                add(on_axis("argsort", 0), [=](auto& x, auto&) { return as_values(weft::argsort(x, axis, order)); });
            return;
        case 5:
            if (is_exact)
                add("searchsorted",
                    [=](auto& x, auto& y) { return as_values(weft::searchsorted(weft::sort(x, -1), y)); });
            return;
        default: return add(on_axis("sort", 0), [=](auto& x, auto&) { return weft::sort(x, axis, order); });
        }
    }

    /// Integer results are the same for any tiles.
    template <class Call>
    void add_filter(const std::string& words, const Call& call)
    {
        if constexpr (std::is_integral_v<T>) add(words, call);
        else add_rounding(words, call);
    }

    void add_vision()
    {
        const i64 axis = axis_;
        const dims axes{axis, source_.between(-1, axis - 1)};
        const auto border = static_cast<weft::pad_mode>(source_.below(5));
        const std::string where = " on " + to_string(axes) + " with border " + std::to_string(static_cast<int>(border));
        xt::xarray<double> matrices = xt::zeros<double>({2, 3, 3});
        for (std::size_t i = 0; i < matrices.size(); ++i)
            matrices(i / 9, i / 3 % 3, i % 3) = i % 9 == 8 ? 1
                                                           : static_cast<double>(source_.between(-8, 24))
                                                                 / (i % 9 > 5    ? 1024
                                                                    : i % 3 == 2 ? 2
                                                                                 : 32);
        const weft::warp_options warping{{source_.between(1, extent_ + 3), source_.between(1, 40)},
                                         axes,
                                         static_cast<weft::resize_mode>(source_.below(2)),
                                         border,
                                         3,
                                         true};
        switch (source_.below(4))
        {
        case 0:
            return add_filter("correlate" + where,
                              [=](auto& x, auto&) { return weft::correlate(x, {0.25, 0.5, 0, 0.125}, axis, border); });
        case 1:
            return add_filter("blur" + where,
                              [=](auto& x, auto&) { return weft::gaussian_blur(x, {0.6, axes, {}, border}); });
        case 2:
            if constexpr (std::is_same_v<T, std::uint8_t>)
                add("yuv_to_rgb", [](auto& x, auto&) {
                    const auto chroma = weft::slice_axis(weft::slice_axis(x, 0, {}, {}, 2), -1, {}, {}, 2);
                    return weft::yuv_to_rgb(x, chroma, weft::flip(chroma));
                });
            return;
        default:
            return add_filter("warp" + where,
                              [=](auto& x, auto&) { return weft::warp(x, weft::eval(matrices), warping); });
        }
    }

    void add_indexing()
    {
        if (extent_ == 0) return;
        const i64 axis = axis_;
        const dims count =
            source_.one_in(3) ? dims{2, source_.between(1, extent_)} : dims{source_.between(1, extent_ + 2)};
        const auto list = std::make_shared<const dims>(
            source_.list(static_cast<std::size_t>(weft::detail::element_count(count)), -extent_, extent_ - 1));
        const auto indices = weft::wrap(list->data(), count, weft::detail::row_major_strides(count), list);
        dims sizes = shape();
        for (i64& size : sizes) size = source_.between(size - size / 3, size);
        const auto corner = std::make_shared<const dims>(source_.list(sizes.size(), -1, 4));
        const auto starts = weft::wrap(corner->data(), {sizes.size()}, {1}, corner);
        dims along = sizes;
        if (!along.empty()) along[static_cast<std::size_t>(axis)] = count.back();
        dims steps = dims::filled(along.size(), 0);
        if (!along.empty()) steps[static_cast<std::size_t>(axis)] = 1;
        const auto spread = weft::wrap(list->data(), along, steps, list);
        switch (source_.below(5))
        {
        case 4:
            return add(on_axis("take_along_axis", count.back()),
                       [=](auto& x, auto&) { return weft::take_along_axis(x, spread, axis); });
        case 0:
            return add(on_axis("put", 0),
                       [=](auto& x, auto&) { return weft::put(x, indices, T{1}, axis, weft::combine::add); });
        case 1: return add("dynamic_slice", [=](auto& x, auto&) { return weft::dynamic_slice(x, starts, sizes); });
        default:
            return add(on_axis("take", count.back()), [=](auto& x, auto&) { return weft::take(x, indices, axis); });
        }
    }

    template <class Indices>
    static auto as_values(Indices&& indices)
    {
        return xt::cast<T>(std::forward<Indices>(indices)) + T{1};
    }

    choices& source_;
    std::vector<link> links_;
    std::vector<weft::pipeline<T>> built_;
    i64 least_;
    i64 most_;
    bool ends_stored_ = false;

    // For the next link.
    std::size_t earlier_ = 0;
    i64 axis_ = 0;
    i64 extent_ = 0;
};
}  // namespace support
