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
weft::detail::tile_limits random_limits(trial& t)
{
    if (t.is_large()) return {};
    const i64 size = t.between(1, 6);
    const int kind = t.option("tiles", {0, 1, 2, 3, 3, 4});
    t.note("of size " + std::to_string(size));
    if (kind == 0) return {.extent = size, .unscheduled = 0};
    if (kind == 1) return {.footprint = 16 << size, .buffers = 64 << size, .unscheduled = 0};
    if (kind == 2) return {.unscheduled = 0};
    if (kind == 3) return {.strip = 32 << size, .strip_growth = 1e9, .unscheduled = 0};
    return {};
}

struct chain_call
{
    explicit chain_call(trial& t)
        : x(t.input("x", element_of<double>, t.shape(t.rank(1, 4), element_of<double>), content::flags)),
          input(numbered(t, x)),
          links(t, input, to_size(t.between(2, 8)), t.one_in(8) ? 0 : 1, 4 * static_cast<i64>(input.size()) + 256),
          limits(random_limits(t))
    {
        t.note(links.text);
        t.check_that(links.disagreement.empty(), links.disagreement);
        expected.want = copy_of(weft::eval(links.eagerly(input)));
        expected.rule = links.shape();
        expected.how = links.is_exact ? match::values : match::resampling;
    }

    static weft::view<const double> numbered(trial& t, const placed& x)
    {
        weft::view<double> elements = writable<double>(x);
        i64 next = t.between(0, 100);
        for (double& value : elements) value = static_cast<double>(next = (next * 73 + 19) % 1009);
        return elements;
    }

    placed x;
    weft::view<const double> input;
    chain<double> links;
    weft::detail::tile_limits limits;
    expectation expected;
};
}  // namespace

void pipeline_chain(trial& t)
{
    const chain_call call(t);
    const placed out = t.destination(element_of<double>, call.links.shape());
    const weft::view<double> target = writable<double>(out);
    const weft::pipeline<double> result = call.links.lazily(weft::lazy(call.input));
    t.check_write(call.expected, out, [&] {
        weft::detail::checker check{"assign"};
        run_pipeline(check, weft::detail::output(check, target), weft::detail::pipeline_access::edge_in(result),
                     call.limits);
    });
}

/// The plan is prepared on other memory than it runs on.
void prepared_chain(trial& t)
{
    const chain_call call(t);
    const placed out = t.destination(element_of<double>, call.links.shape());
    const placed other_x(element_of<double>, call.x.shape, call.x.strides, fence::none);
    const placed other_out(element_of<double>, out.shape, out.strides, fence::none);
    const auto job = [&](const weft::pipeline<double>& x) { return call.links.lazily(x); };
    const weft::view<double> example = writable<double>(other_out);
    const auto plan = weft::detail::prepared(call.limits, nullptr, job, example, readable<double>(other_x));
    const weft::view<double> target = writable<double>(out);
    std::size_t allocated = 0;
    t.check_write(call.expected, out, [&] { allocated = bytes_allocated_by([&] { plan(target, call.input); }); });
    t.check_that(allocated == 0 || call.links.highest_rank > 8,
                 "the run allocated " + std::to_string(allocated) + " bytes");
}
}  // namespace support::drive
