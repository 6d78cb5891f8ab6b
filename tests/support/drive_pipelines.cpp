// Drivers for pipelines and prepared plans, which must give what the same eager calls give.
#include "support/allocations.hpp"
#include "support/chains.hpp"
#include "support/drivers.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
/// Tiles of a few elements, so that every seam is crossed; or a cache so small that the scheduler has choices to make,
/// or runs by strips whatever they cost.
weft::detail::tile_limits random_limits(trial& t, i64 elements)
{
    if (t.is_large()) return {};
    const i64 size = t.between(1, 6);
    const int kind = t.option("tiles", {0, 1, 2, 3, 3, 4});
    t.note("of size " + std::to_string(size));
    // A forced tile may need the whole input, as a sort's does. So a large input gets few, or the time is quadratic.
    if (kind == 0) return {.extent = std::max(size, (elements * elements) >> 20), .unscheduled = 0};
    if (kind == 1) return {.footprint = 16 << size, .buffers = 64 << size, .unscheduled = 0};
    if (kind == 2) return {.unscheduled = 0};
    if (kind == 3) return {.strip = 32 << size, .strip_growth = 1e9, .unscheduled = 0};
    return {};
}

template <class T>
struct chain_call
{
    explicit chain_call(trial& t)
        : x(t.input("x", element_of<T>, t.shape(t.rank(1, 4), element_of<T>), content::flags)), input(numbered(t, x)),
          links(t, input, to_size(t.between(2, 8)), t.one_in(8) ? 0 : 1, 4 * static_cast<i64>(input.size()) + 256),
          limits(random_limits(t, static_cast<i64>(input.size())))
    {
        t.note(links.text);
        t.check_that(links.disagreement.empty(), links.disagreement);
        expected.want = copy_of(weft::eval(links.eagerly(input)));
        expected.rule = links.shape();
        expected.how = links.is_exact ? match::values : match::resampling;
    }

    static weft::view<const T> numbered(trial& t, const placed& x)
    {
        weft::view<T> elements = writable<T>(x);
        i64 next = t.between(0, 100);
        for (T& value : elements)
            value = static_cast<T>(static_cast<float>((next = (next * 73 + 19) % 1009) % (sizeof(T) > 2 ? 1009 : 251)));
        return elements;
    }

    placed x;
    weft::view<const T> input;
    chain<T> links;
    weft::detail::tile_limits limits;
    expectation expected;
};

template <class T>
void run_chain(trial& t)
{
    const chain_call<T> call(t);
    const placed out = t.destination(element_of<T>, call.links.shape());
    const weft::view<T> target = writable<T>(out);
    const weft::pipeline<T> result = call.links.lazily(weft::lazy(call.input));
    t.check_write(call.expected, out, [&] {
        weft::detail::checker check{"assign"};
        run_pipeline(check, weft::detail::output(check, target), weft::detail::pipeline_access::edge_in(result),
                     call.limits);
    });
}

/// The plan is prepared on other memory than it runs on.
template <class T>
void prepare_chain(trial& t)
{
    const chain_call<T> call(t);
    const placed out = t.destination(element_of<T>, call.links.shape());
    const placed other_x(element_of<T>, call.x.shape, call.x.strides, fence::none);
    const placed other_out(element_of<T>, out.shape, out.strides, fence::none);
    const auto job = [&](const weft::pipeline<T>& x) { return call.links.lazily(x); };
    const weft::view<T> example = writable<T>(other_out);
    const auto plan = weft::detail::prepared(call.limits, nullptr, job, example, readable<T>(other_x));
    const weft::view<T> target = writable<T>(out);
    std::size_t allocated = 0;
    t.check_write(call.expected, out, [&] { allocated = bytes_allocated_by([&] { plan(target, call.input); }); });
    t.check_that(allocated == 0 || call.links.highest_rank > 8,
                 "the run allocated " + std::to_string(allocated) + " bytes");
}

using chained_types = types<double, float, std::uint8_t, weft::float16>;
}  // namespace

void pipeline_chain(trial& t)
{
    chained_types::visit(chained_types::pick(t), [&]<class T>(std::type_identity<T>) { run_chain<T>(t); });
}

void prepared_chain(trial& t)
{
    chained_types::visit(chained_types::pick(t), [&]<class T>(std::type_identity<T>) { prepare_chain<T>(t); });
}
}  // namespace support::drive
