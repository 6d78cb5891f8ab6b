// The strategies of map/ and pool/.
#include <algorithm>
#include <cmath>

#include <weft/infer/pool.hpp>
#include <weft/kernel/map.hpp>
#include <weft/kernel/pool.hpp>

#include "strategies/forcing.hpp"

namespace support
{
namespace
{
constexpr i64 subtracted_block = 8;

/// Operand 1 less operand 2. One whose step is 0 repeats a block.
void subtract_rows(const kernel::operand_rows* given, i64 rows, i64 length)
{
    for (i64 row = 0; row < rows; ++row)
        for (i64 i = 0; i < length; ++i)
        {
            const auto at = [&](std::size_t k) {
                return reinterpret_cast<float*>(given[k].first + row * given[k].row_step)
                       + (given[k].step == 0 ? i % subtracted_block : i);
            };
            *at(0) = *at(1) - *at(2);
        }
}

bool try_map(trial& t, kernel::map_strategy strategy)
{
    const element& type = element_of<float>;
    const dims shape = t.shape(t.rank(0, 4), type);
    if (count_of(shape) == 0) return false;
    const placed a = lone_input(t, type, shape, content::whole);
    const placed b = lone_input(t, type, shape, content::whole);
    const placed out = lone_output(t, type, shape);
    kernel::strided boxes[] = {box_of(out), box_of(a), box_of(b)};
    kernel::simplify(boxes);
    const bool ran = forced(strategy, [&] { kernel::map(std::span(boxes), {&subtract_rows, subtracted_block}); });

    tensor want = b.read();
    const tensor first = a.read();
    for (i64 i = 0; i < want.count(); ++i) type.combine(combiner::update_minus_old, want.at(i), first.at(i));
    t.check_equal(out.read(), want, match::values);
    return ran;
}

enum class pool_kind : std::uint8_t
{
    maximum,
    indices,
    average
};

template <pool_kind Kind, class T = float>
bool try_pool(trial& t, kernel::pool_strategy strategy)
{
    const element& type = element_of<T>;
    const dims image = random_image(t, type);
    weft::pool_options options = random_pool(t, image);
    if (const std::size_t axes = image.size() - 2; t.one_in(2))
    {
        const i64 side = t.among({2, 3, 3, 5, 7, 13});
        options = {.kernel_shape = dims::filled(axes, side),
                   .strides = dims::filled(axes, t.between(1, 2)),
                   .pads = t.list(2 * axes, 0, side / 2)};
    }
    const weft::result<dims> shape = weft::infer::max_pool(image, options);
    if (!shape || count_of(*shape) == 0 || count_of(*shape) * count_of(options.kernel_shape) > 200000) return false;
    const placed x = lone_input(t, type, image, Kind == pool_kind::average ? content::whole : content::extremes);
    const placed out = lone_output(t, type, *shape);
    weft::detail::checker check{"pool"};
    const auto windows = weft::detail::pooled(check, image, options).windows;
    bool ran = false;
    if constexpr (Kind == pool_kind::average)
    {
        ran = forced(strategy,
                     [&] { kernel::average_pool<T>(box_of(out), box_of(x), windows, options.count_include_pad); });
        t.check_equal(out.read(), reference::average_pool(x.read(), options), match::rounding);
        return ran;
    }
    const auto [values, places] = reference::max_pool(x.read(), options);
    if constexpr (Kind == pool_kind::maximum)
        ran = forced(strategy,
                     [&] { kernel::extreme_pool<T, kernel::extreme::greatest>(box_of(out), box_of(x), windows); });
    else
    {
        const placed indices = lone_output(t, element_of<i64>, *shape);
        ran = forced(strategy, [&] {
            kernel::max_pool_with_indices<T>(box_of(out), box_of(indices), box_of(x), windows,
                                             weft::detail::index_strides(image, options.storage_order));
        });
        t.check_equal(indices.read(), places);
    }
    t.check_equal(out.read(), values, match::values);
    return ran;
}
}  // namespace

TEST_CASE("every shape of tile computes an element-wise function alike")
{
    using enum kernel::map_strategy;
    force_each({rows, joined_rows, transposed_rows, one_tile}, try_map);
}

TEST_CASE("every way to pool matches the definition")
{
    using enum kernel::pool_strategy;
    const std::vector all{window_by_window, across_planes, squares,     sliding,
                          whole_rows,       turned_rows,   padded_rows, one_sweep};
    force_each(all, try_pool<pool_kind::maximum>, 200);
    force_each(all, try_pool<pool_kind::average>, 200);
    force_each({across_planes, turned_rows}, try_pool<pool_kind::maximum, weft::float16>);
    force_each({window_by_window, labelled_rows, labelled_planes}, try_pool<pool_kind::indices>, 200);
    force_each({labelled_planes}, try_pool<pool_kind::indices, weft::float16>);
    force_each_on_finite(all, try_pool<pool_kind::maximum>);
    force_each_on_finite(all, try_pool<pool_kind::average>);
    force_each_on_finite({labelled_rows, labelled_planes}, try_pool<pool_kind::indices>);
}

TEST_CASE("no way to pool drifts over a long window")
{
    using enum kernel::pool_strategy;
    const std::vector<float> tenths(1 << 16, 0.1F);
    const auto check = [&](kernel::pool_strategy strategy, const dims& image, const weft::pool_options& options) {
        INFO("strategy " << static_cast<int>(strategy) << " on " << to_string(image));
        weft::detail::checker rule{"pool"};
        const auto pool = weft::detail::pooled(rule, image, options);
        std::vector<float> means(static_cast<std::size_t>(count_of(pool.shape)));
        const auto packed = [](const float* first, const dims& shape) {
            kernel::strided box(first, sizeof(float));
            for (const i64 extent : shape) box.axes.push_back({extent, 0});
            return box.packed(first, sizeof(float));
        };
        CHECK(forced(strategy, [&] {
            kernel::average_pool<float>(packed(means.data(), pool.shape), packed(tenths.data(), image), pool.windows,
                                        false);
        }));
        CHECK(std::ranges::all_of(means, [](float mean) { return std::abs(mean / 0.1F - 1) < 2e-6F; }));
    };
    for (const auto strategy : {window_by_window, across_planes, turned_rows, padded_rows})
        for (const i64 stride : {1, 2, 3})
            check(strategy, {1, 16, 2030}, {.kernel_shape = {2000}, .strides = {stride}, .pads = {5, 5}});
    check(sliding, {1, 1, 2030, 30}, {.kernel_shape = {2000, 3}, .pads = {5, 1, 5, 1}});
    check(whole_rows, {1, 2, 30001}, {.kernel_shape = {30001}});
    check(whole_rows, {1, 1, 3000, 20}, {.kernel_shape = {2999, 19}, .strides = {1, 2}});
}
}  // namespace support
