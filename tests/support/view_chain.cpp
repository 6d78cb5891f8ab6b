#include "support/view_chain.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/reference.hpp"

namespace support
{
namespace
{
class chain
{
public:
    chain(trial& host, const placed& start)
        : t(host), view(readable<float>(start)), values(start.read()), limit(4 * values.count() + 64)
    {
    }

    chained result() const { return {view, values}; }

    void step()
    {
        // The operations that need an axis come last.
        constexpr std::array steps{&chain::transpose,     &chain::reverse,   &chain::slice,
                                   &chain::dynamic_slice, &chain::reshape,   &chain::squeeze,
                                   &chain::expand_dims,   &chain::broadcast, &chain::sliding_windows,
                                   &chain::slice_axis,    &chain::select,    &chain::move_axes};
        (this->*steps.at(t.below(steps.size() - (rank() == 0 ? 3 : 0))))();
    }

private:
    using lazy = weft::view<const float>;

    std::size_t rank() const { return values.rank(); }
    const dims& shape() const { return values.shape; }
    i64 any_axis(const char* name) { return t.argument(name, t.spelled(t.below(rank()), rank())); }
    i64 growth() const { return std::min<i64>(limit / std::max<i64>(values.count(), 1), 4); }

    void apply(callback<tensor()> reference, const weft::result<dims>& rule, callback<lazy()> call)
    {
        expectation expected = t.expect(reference, rule);
        if (expected.too_big) return;
        if (!expected.want) return t.check_refused(rule, [&] { call(); });
        const lazy next = call();
        t.check_equal(elements_of(next).read(), *expected.want);
        if (std::ranges::any_of(*rule, [](i64 extent) { return extent > most_elements; })) return;
        view = next;
        values = std::move(*expected.want);
    }

    void transpose()
    {
        if (t.one_in(4))
        {
            t.note("transpose");
            dims backwards = iota(rank());
            std::reverse(backwards.begin(), backwards.end());
            return apply([&] { return reference::transpose(values, backwards); }, weft::infer::transpose(shape()),
                         [&] { return weft::transpose(view); });
        }
        const dims order = t.argument("transpose", t.spelled(t.permutation(rank()), rank()));
        const auto expected = [&] { return reference::transpose(values, order); };
        if (t.one_in(2))
            apply(expected, weft::infer::permute_dims(shape(), order), [&] { return weft::permute_dims(view, order); });
        else apply(expected, weft::infer::transpose(shape(), order), [&] { return weft::transpose(view, order); });
    }

    void move_axes()
    {
        const bool swap = t.one_in(2);
        const i64 a = any_axis(swap ? "swapaxes" : "moveaxis");
        const i64 b = any_axis("  and");
        if (swap)
            apply([&] { return reference::swapaxes(values, a, b); }, weft::infer::swapaxes(shape(), a, b),
                  [&] { return weft::swapaxes(view, a, b); });
        else
            apply([&] { return reference::moveaxis(values, a, b); }, weft::infer::moveaxis(shape(), a, b),
                  [&] { return weft::moveaxis(view, a, b); });
    }

    void reverse()
    {
        if (t.one_in(4))
        {
            t.note("flip");
            return apply([&] { return reference::reverse(values, iota(rank())); }, weft::infer::flip(shape()),
                         [&] { return weft::flip(view); });
        }
        const dims axes = t.argument("reverse", t.spelled(t.some_axes(rank()), rank()));
        const auto expected = [&] { return reference::reverse(values, axes); };
        if (t.one_in(2)) apply(expected, weft::infer::flip(shape(), axes), [&] { return weft::flip(view, axes); });
        else apply(expected, weft::infer::reverse(shape(), axes), [&] { return weft::reverse(view, axes); });
    }

    void slice()
    {
        dims starts;
        dims limits;
        for (const i64 extent : shape())
        {
            starts.push_back(t.between(0, extent / 3));
            limits.push_back(extent - t.between(0, (extent - starts.back() + (t.one_in(20) ? 3 : 0)) / 3));
        }
        starts = t.argument("slice starts", starts);
        limits = t.argument("  limits", limits);
        const dims strides = t.argument("  strides", t.one_in(2) ? t.list(rank(), 1, 3) : dims{});
        apply([&] { return reference::slice(values, starts, limits, strides); },
              weft::infer::slice(shape(), starts, limits, strides),
              [&] { return weft::slice(view, starts, limits, strides); });
    }

    void slice_axis()
    {
        const std::size_t a = t.below(rank());
        const i64 axis = t.argument("slice_axis", t.spelled(a, rank()));
        const auto end = [&](const char* name) -> std::optional<i64> {
            if (t.one_in(2)) return std::nullopt;
            return t.argument(name, t.between(-shape()[a] - 2, shape()[a] + 2));
        };
        const std::optional<i64> start = end("  start");
        const std::optional<i64> stop = end("  stop");
        const i64 step = t.argument("  step", t.among({1, -1, 2, -2, 3, -5}));
        apply([&] { return reference::slice_axis(values, axis, start, stop, step); },
              weft::infer::slice_axis(shape(), axis, start, stop, step),
              [&] { return weft::slice_axis(view, axis, start, stop, step); });
    }

    void select()
    {
        const std::size_t a = t.below(rank());
        const i64 axis = t.argument("select", t.spelled(a, rank()));
        const i64 index = t.argument("  index", t.between(-shape()[a], shape()[a] - 1));
        apply([&] { return reference::select(values, axis, index); }, weft::infer::select(shape(), axis, index),
              [&] { return weft::select(view, axis, index); });
    }

    void dynamic_slice()
    {
        dims sizes;
        for (const i64 extent : shape()) sizes.push_back(t.between(extent / 2, extent));
        sizes = t.argument("dynamic_slice", sizes);
        const placed starts = t.indices(element_of<i64>, t.spoiled_shape({rank()}), shape(), 0, true);
        const tensor read = starts.read();
        dims listed;
        for (i64 i = 0; i < read.count(); ++i) listed.push_back(reference::index_at(read, i));
        const bool as_list = starts.rank() == 1 && t.one_in(2);
        apply([&] { return reference::dynamic_slice(values, read, sizes); },
              weft::infer::dynamic_slice(shape(), starts.shape, sizes),
              [&] {
                  return as_list ? weft::dynamic_slice(view, listed, sizes)
                                 : weft::dynamic_slice(view, readable<i64>(starts), sizes);
              });
    }

    void reshape()
    {
        // Deal the factors of each extent to the new axes, mostly in order, so that strides can often express it.
        dims wanted = dims::filled(1 + t.below(4), 1);
        std::size_t next = 0;
        for (i64 extent : shape())
            for (const i64 factor : {2, 3, 2, 5, 0})
            {
                if (factor != 0 && (extent == 0 || extent % factor != 0)) continue;
                wanted[next] *= factor == 0 ? extent : factor;
                if (factor != 0) extent /= factor;
                if (t.one_in(2)) next = (next + 1) % wanted.size();
            }
        if (values.count() > 0 && t.one_in(2)) wanted[t.below(wanted.size())] = -1;
        wanted = t.argument("reshape", wanted);
        const auto order =
            t.option("  order", {weft::order::row_major, weft::order::row_major, weft::order::column_major});
        const lazy before = view;
        apply([&] { return reference::reshape(values, wanted, order); }, weft::infer::reshape(shape(), wanted, order),
              [&] { return weft::reshape(view, wanted, order); });
        if (values.count() == 0 || view.origin() != before.origin() || !weft::infer::reshape(before.extents(), wanted))
            return;
        t.check_equal(elements_of(weft::reshape_view(before, wanted, order)).read(), values);
    }

    void squeeze()
    {
        const bool all = t.one_in(2);
        dims axes;
        for (std::size_t a = 0; a < rank(); ++a)
            if (shape()[a] == 1 && (all || t.one_in(2))) axes.push_back(t.spelled(a, rank()));
        if (all) t.note("squeeze");
        else axes = t.argument("squeeze", axes);
        apply([&] { return reference::squeeze(values, axes); },
              all ? weft::infer::squeeze(shape()) : weft::infer::squeeze(shape(), axes),
              [&] { return all ? weft::squeeze(view) : weft::squeeze(view, axes); });
    }

    void expand_dims()
    {
        const std::size_t added = t.below(3);
        const dims axes =
            t.argument("expand_dims", t.spelled(part(t.permutation(rank() + added), 0, added), rank() + added));
        apply([&] { return reference::expand_dims(values, axes); }, weft::infer::expand_dims(shape(), axes),
              [&] { return weft::expand_dims(view, axes); });
    }

    void broadcast()
    {
        const i64 extent = t.one_in(20) ? 0 : t.between(1, growth());
        if (t.one_in(3))
        {
            const i64 axis = t.argument("broadcast_along_axis", t.spelled(t.below(rank() + 1), rank() + 1));
            const i64 length = t.argument("  extent", extent);
            return apply([&] { return reference::broadcast_along_axis(values, axis, length); },
                         weft::infer::broadcast_along_axis(shape(), axis, length),
                         [&] { return weft::broadcast_along_axis(view, axis, length); });
        }
        dims wanted = joined({1}, shape());
        const std::size_t widened = t.below(wanted.size());
        wanted[wanted[widened] == 1 ? widened : 0] = extent;
        if (t.one_in(2))
        {
            wanted = t.argument("broadcast", wanted);
            return apply([&] { return reference::broadcast(values, wanted); }, weft::infer::broadcast(shape(), wanted),
                         [&] { return weft::broadcast(view, wanted); });
        }
        const dims places = t.permutation(wanted.size());
        dims mixed = wanted;
        for (std::size_t a = 0; a < wanted.size(); ++a) mixed[to_size(places[a])] = wanted[a];
        mixed = t.argument("broadcast_in_dim", mixed);
        const dims axes = t.argument("  dims", t.spelled(part(places, 1, places.size()), places.size()));
        apply([&] { return reference::broadcast_in_dim(values, mixed, axes); },
              weft::infer::broadcast_in_dim(shape(), mixed, axes),
              [&] { return weft::broadcast_in_dim(view, mixed, axes); });
    }

    void sliding_windows()
    {
        const dims chosen = part(t.permutation(rank()), 0, std::min(t.below(3), rank()));
        dims sizes;
        for (const i64 extent : picked(shape(), chosen)) sizes.push_back(std::min(extent, t.between(1, growth())));
        const dims axes = t.argument("sliding_windows", t.spelled(chosen, rank()));
        sizes = t.argument("  sizes", sizes);
        const dims steps = t.argument("  steps", t.one_in(2) ? t.list(chosen.size(), 1, 3) : dims{});
        apply([&] { return reference::sliding_windows(values, axes, sizes, steps); },
              weft::infer::sliding_windows(shape(), axes, sizes, steps),
              [&] { return weft::sliding_windows(view, axes, sizes, steps); });
    }

    trial& t;
    lazy view;
    tensor values;
    i64 limit;  ///< on the elements that broadcasts and windows grow to
};
}  // namespace

chained random_chain(trial& t, const placed& x, i64 steps)
{
    chain links(t, x);
    for (i64 i = 0; i < steps; ++i) links.step();
    return links.result();
}
}  // namespace support
