// The strategies of reduce/, rank/, scan/ and statistics/.
#include <algorithm>

#include <weft/kernel/rank.hpp>
#include <weft/kernel/reduce.hpp>
#include <weft/kernel/scan.hpp>
#include <weft/kernel/statistics.hpp>

#include "strategies/forcing.hpp"

namespace support
{
namespace
{
dims filled_shape(trial& t, const element& type)
{
    dims shape = t.shape(t.rank(1, 4), type);
    for (i64& extent : shape) extent = std::max<i64>(extent, 1);
    return shape;
}

template <class T, kernel::reduction Kind>
bool try_reduction(trial& t, kernel::reduce_strategy strategy)
{
    using enum kernel::reduction;
    const element& type = element_of<T>;
    const placed x = lone_input(t, type, filled_shape(t, type), Kind == sum ? content::whole : content::extremes);
    const dims axes = Kind == argmax ? dims{t.below(x.rank())} : t.some_axes(x.rank());
    const weft::ties tie = t.among({weft::ties::first, weft::ties::last});
    const tensor want = Kind == sum ? reference::total(x.read(), axes, true, reference::totalling::sum, type)
                        : Kind == amin
                            ? reference::extremum(x.read(), axes, true, false)
                            : reference::expand_dims(reference::best_place(x.read(), axes[0], tie, true), axes);
    const placed out = lone_output(t, *want.type, want.shape);
    kernel::strided from = box_of(x);
    const bool ran =
        // NOLINTNEXTLINE(google-readability-casting): there is no cast; it takes the template argument for one
        forced(strategy, [&] { kernel::reduce<T, Kind>(box_of(out), {{&from, 1}, nullptr, from.width}, tie); });
    t.check_equal(out.read(), want, match::values);
    return ran;
}

template <class T>
bool try_top_k(trial& t, kernel::rank_strategy strategy)
{
    const element& type = element_of<T>;
    const content kind = t.among({content::bits, content::whole, content::extremes, content::lowest});
    const placed x = lone_input(t, type, filled_shape(t, type), kind);
    const std::size_t axis = t.below(x.rank());
    const i64 k = t.between(1, std::min(x.shape[axis], kernel::tuning::most_slots));
    const bool greatest = t.one_in(2);
    const auto [values_wanted, indices_wanted] = reference::top_k(x.read(), k, to_i64(axis), greatest);
    const placed values = lone_output(t, type, values_wanted.shape);
    const placed indices = lone_output(t, element_of<i64>, values_wanted.shape);
    kernel::strided from = box_of(x);
    const bool ran = forced(strategy, [&] {
        kernel::top_k<T>(box_of(values), box_of(indices), {{&from, 1}, nullptr, from.width}, axis, greatest);
    });
    t.check_equal(indices.read(), indices_wanted);
    t.check_equal(values.read(), values_wanted);
    return ran;
}

template <class T>
bool try_cumsum(trial& t, kernel::cumsum_strategy strategy)
{
    const element& type = element_of<T>;
    const placed x = lone_input(t, type, filled_shape(t, type), content::whole);
    const std::size_t axis = t.below(x.rank());
    const weft::cumsum_options options{t.one_in(2), t.one_in(2)};
    const placed out = lone_output(t, type, x.shape);
    kernel::strided from = box_of(x);
    const bool ran =
        forced(strategy, [&] { kernel::cumsum<T>(box_of(out), {{&from, 1}, nullptr, from.width}, axis, options); });
    t.check_equal(out.read(), reference::running(x.read(), to_i64(axis), options), match::values);
    return ran;
}

template <class T>
bool try_sort(trial& t, kernel::sort_strategy strategy)
{
    const element& type = element_of<T>;
    const content kind = t.among({content::bits, content::whole, content::extremes, content::lowest});
    const placed x = lone_input(t, type, filled_shape(t, type), kind);
    const std::size_t axis = t.below(x.rank());
    const bool descends = t.one_in(2);
    const auto [values_wanted, indices_wanted] = reference::top_k(x.read(), x.shape[axis], to_i64(axis), descends);
    const placed values = lone_output(t, type, x.shape);
    const placed indices = lone_output(t, element_of<i64>, x.shape);
    kernel::strided from = box_of(x);
    const bool ran = forced(strategy, [&] {
        kernel::sort<T>(box_of(values), {{&from, 1}, nullptr, from.width}, axis, descends);
        kernel::argsort<T>(box_of(indices), {{&from, 1}, nullptr, from.width}, axis, descends);
    });
    t.check_equal(indices.read(), indices_wanted);
    t.check_equal(values.read(), values_wanted);
    return ran;
}

template <kernel::statistic Kind>
bool try_statistic(trial& t, kernel::statistic_strategy strategy)
{
    const element& type = element_of<float>;
    const placed x = lone_input(t, type, filled_shape(t, type), content::unbounded);
    const dims axes = Kind == kernel::statistic::softmax ? dims{t.below(x.rank())} : t.some_axes(x.rank());
    const tensor want = Kind == kernel::statistic::softmax ? reference::softmax(x.read(), axes[0], false)
                                                           : reference::spread(x.read(), axes, true, 0, false);
    std::uint64_t bits = 0;
    for (const i64 axis : axes) bits |= std::uint64_t{1} << axis;
    const placed out = lone_output(t, type, want.shape);
    kernel::strided from = box_of(x);
    // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
    const auto compute = kernel::line_statistic<float, Kind>;
    const bool ran = forced(strategy, [&] { compute(box_of(out), {{&from, 1}, nullptr, from.width}, {bits}); });
    t.check_equal(out.read(), want, match::rounding);
    return ran;
}
}  // namespace

TEST_CASE("every strategy of reducing gives the same results")
{
    using enum kernel::reduce_strategy;
    const std::vector all{along_rows, short_rows, across_rows, folded_rows, staged_along, staged_across};
    force_each(all, try_reduction<float, kernel::reduction::sum>, 30);
    force_each(all, try_reduction<std::int8_t, kernel::reduction::amin>, 30);
    force_each({along_rows, across_rows, staged_along, staged_across}, try_reduction<float, kernel::reduction::argmax>,
               30);
    force_each_on_finite(all, try_reduction<float, kernel::reduction::sum>, 30);
    force_each_on_finite({along_rows, across_rows, staged_along, staged_across},
                         try_reduction<float, kernel::reduction::argmax>, 30);
}

TEST_CASE_TEMPLATE("each strategy of top_k, sort and cumsum takes any layout", T, float, i64)
{
    force_each({kernel::rank_strategy::filtered_along, kernel::rank_strategy::inserted_across}, try_top_k<T>);
    force_each({kernel::cumsum_strategy::along_lines, kernel::cumsum_strategy::across_lines}, try_cumsum<T>);
    force_each({kernel::sort_strategy::line_by_line, kernel::sort_strategy::line_per_lane}, try_sort<T>);
}

TEST_CASE("each strategy of the statistics takes any layout")
{
    const std::vector both{kernel::statistic_strategy::along_lines, kernel::statistic_strategy::across_lines};
    force_each(both, try_statistic<kernel::statistic::softmax>);
    force_each(both, try_statistic<kernel::statistic::variance>);
    force_each_on_finite(both, try_statistic<kernel::statistic::softmax>);
    force_each_on_finite(both, try_statistic<kernel::statistic::variance>);
}
}  // namespace support
