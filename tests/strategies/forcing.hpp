// Forcing each of a family's strategies on random inputs, however small.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <weft/kernel/box/steering.hpp>
#include <weft/kernel/box/strided.hpp>

#include "support/arguments.hpp"
#include "support/exceptions.hpp"
#include "support/reference.hpp"

namespace support
{
namespace kernel = weft::kernel;

inline kernel::strided box_of(const strided& x)
{
    const i64 width = to_i64(x.type->width);
    kernel::strided box(x.origin, width);
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
        box.axes.push_back({x.shape[axis], x.shape[axis] > 1 ? x.strides[axis] * width : 0});
    return box;
}

/// Tensors in random layouts, each in memory of its own that ends at a protected page.
inline placed lone_output(trial& t, const element& type, const dims& shape)
{
    return {type, shape, writable_strides(t, shape), t.among({fence::after, fence::before})};
}

inline placed lone_input(trial& t, const element& type, const dims& shape, content kind = content::bits)
{
    placed x(type, shape, readable_strides(t, shape), t.among({fence::after, fence::before}));
    x.write(random_tensor(t, type, shape, kind));
    return x;
}

/// Makes one random call and checks it. Returns the strategy that ran, or nothing if the arguments made no job.
template <class Strategy>
using attempt = std::optional<Strategy> (*)(trial&, kernel::steering<Strategy>);

/// Each strategy must be right on every input that it takes, and must take `wanted` within `most` trials.
template <class Strategy>
void force_each(const std::vector<Strategy>& strategies, attempt<Strategy> run, int wanted = 100, int most = 20000,
                bool finite = false)
{
    for (const Strategy strategy : strategies)
    {
        INFO("strategy " << static_cast<int>(strategy));
        int taken = 0;
        for (int seed = 0; seed < most && taken < wanted; ++seed)
        {
            seeded_choices source(static_cast<std::uint64_t>(seed));
            tally outcome;
            trial t(source, {.bytes = 8192, .finite = finite}, outcome);
            try
            {
                const auto call = [&] {
                    taken += run(t, kernel::steering<Strategy>::only(strategy)) == strategy ? 1 : 0;
                };
                if (finite) t.check_that(!raises_exception(call), "a floating-point exception was raised");
                else call();
            }
            catch (const mismatch& fault)
            {
                FAIL("seed " << seed << ": " << std::string(fault.what()));
            }
        }
        CHECK(taken == wanted);
    }
}

/// The same on finite numbers, where no lane may raise a floating-point exception.
template <class Strategy>
void force_each_on_finite(const std::vector<Strategy>& strategies, attempt<Strategy> run, int wanted = 60)
{
    force_each(strategies, run, wanted, 20000, true);
}
}  // namespace support
