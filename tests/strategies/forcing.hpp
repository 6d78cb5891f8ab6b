// Forcing each of a family's strategies on random inputs, however small.
#pragma once

#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <weft/kernel/copy.hpp>
#include <weft/kernel/steering.hpp>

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
    box.narrow_kernels = kernel::narrow_kernels_for<std::byte>();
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

/// Whether the kernels have a byte shuffle by table, and masked loads and stores.
inline bool has_byte_shuffle() { return weft::instruction_set() != "sse2" && weft::instruction_set() != "portable"; }
inline bool has_masks() { return weft::instruction_set() == "avx512" || weft::instruction_set() == "avx512vbmi"; }

/// Calls `call` with a strategy forced, and returns whether that ran.
template <class Strategy, class Call>
bool forced(Strategy strategy, const Call& call)
{
    static kernel::steering steer;
    steer = {kernel::steering::rule::only, static_cast<kernel::strategy_number>(strategy)};
    kernel::current_steering = &steer;
    call();
    kernel::current_steering = nullptr;
    return steer.taken[steer.named];
}

/// Makes one random call and checks it. Returns whether the strategy ran.
template <class Strategy>
using attempt = bool (*)(trial&, Strategy);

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
                const auto call = [&] { taken += run(t, strategy) ? 1 : 0; };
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
