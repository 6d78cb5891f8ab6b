// Drivers for the rules that plan pools on shapes alone.
#include <algorithm>

#include "support/arguments.hpp"
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
tensor listed(const dims& values)
{
    tensor list(element_of<i64>, {values.size()});
    for (std::size_t i = 0; i < values.size(); ++i) element_functions<i64>::set(list.at(to_i64(i)), values[i]);
    return list;
}

template <class T>
weft::view<T> box_of(const weft::view<T>& x, const dims& offset, const dims& shape)
{
    dims limits = offset;
    for (std::size_t a = 0; a < limits.size(); ++a) limits[a] += shape[a];
    return weft::slice(x, offset, limits);
}
}  // namespace

void pool_cost(trial& t)
{
    const dims image = random_image(t, element_of<float>);
    t.note("input " + to_string(image));
    const weft::pool_options options = random_pool(t, image);
    const auto cost = weft::infer::pool_cost(image, options);
    const expectation sizes =
        t.expect([&] { return reference::window_sizes(image, options); }, weft::infer::max_pool(image, options));
    if (sizes.too_big) return;
    if (!sizes.want) return t.check_refused(sizes.rule, [&] { cost.value(); });
    i64 compares = 0;
    i64 reads = 0;
    for (i64 i = 0; i < sizes.want->count(); ++i)
    {
        const i64 size = reference::index_at(*sizes.want, i);
        compares += std::max<i64>(size - 1, 0);
        reads += size;
    }
    t.check_that(cost.has_value(), "the cost of a valid pool is refused");
    t.check_equal(listed({cost->compares, cost->elements_read, cost->elements_written, cost->cycles(4)}),
                  listed({compares, reads, sizes.want->count(), (compares + 3) / 4}));
}

void pool_input_shape(trial& t)
{
    const dims image = random_image(t, element_of<float>);
    const weft::pool_options options = random_pool(t, image);
    const dims output = t.argument("output", image);
    const weft::result<dims> input = weft::infer::pool_input_shape(output, options);
    if (!input && input.error().kind() == weft::error_kind::too_large) return;
    try
    {
        const dims want = reference::pool_input_shape(output, options);
        t.check_that(input.has_value(), "refused, although " + to_string(want) + " gives this output");
        t.check_equal(listed(*input), listed(want));
        t.check_equal(listed(*weft::infer::max_pool(*input, options)), listed(output));
    }
    catch (const refused&)
    {
        t.check_refused(input, [&] { input.value(); });
    }
}

void pool_partition(trial& t)
{
    const element& type = element_of<float>;
    const dims image = random_image(t, type);
    const weft::pool_options options = random_pool(t, image);
    const placed x = t.input("x", type, image, content::whole);
    const i64 parts = t.argument("parts", t.one_in(4) ? t.between(1, 200) : t.between(1, 12));
    const auto tiles = weft::infer::pool_partition(image, options, parts);
    const weft::result<dims> shape = weft::infer::max_pool(image, options);
    if (!shape || parts < 1) return t.check_refused(tiles.error(), [&] { tiles.value(); });
    if (count_of(*shape) > 1 << 16 || !is_countable(*shape)
        || (!tiles && tiles.error().kind() == weft::error_kind::too_large))
        return;
    t.check_that(tiles.has_value(), "a valid partition is refused");

    const auto stitched = [&](const element& of) {
        return placed(of, *shape, dense_strides(*shape, iota(shape->size())), fence::none);
    };
    const placed maxima = stitched(type);
    const placed averages = stitched(type);
    const placed indices = stitched(element_of<i64>);
    wide covered = 0;
    for (const weft::pool_tile& tile : *tiles)
    {
        const auto input = box_of(readable<float>(x), tile.input_offset, tile.input_shape);
        const auto found = box_of(writable<i64>(indices), tile.output_offset, tile.output_shape);
        weft::max_pool_with_indices_into(box_of(writable<float>(maxima), tile.output_offset, tile.output_shape), found,
                                         input, tile.options);
        weft::average_pool_into(box_of(writable<float>(averages), tile.output_offset, tile.output_shape), input,
                                tile.options);
        tensor mapped = elements_of(found).read();
        for (i64 i = 0; i < mapped.count(); ++i)
            element_functions<i64>::set(mapped.at(i), tile.whole_index(reference::index_at(mapped, i)));
        elements_of(found).write(mapped);
        covered += count_of(tile.output_shape);
    }
    t.check_that(covered == count_of(*shape), "the tiles overlap or leave gaps");
    const auto [want_maxima, want_indices] = reference::max_pool(x.read(), options);
    t.check_equal(maxima.read(), want_maxima, match::values);
    t.check_equal(indices.read(), want_indices);
    t.check_equal(averages.read(), reference::average_pool(x.read(), options), match::rounding);
}
}  // namespace support::drive
