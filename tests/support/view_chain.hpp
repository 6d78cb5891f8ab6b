// A random chain of lazy operations, applied to a weft view and to a reference tensor in step.
#pragma once

#include "support/typed.hpp"

namespace support
{
struct chained
{
    weft::view<const float> view;
    tensor values;
};

/// Applies `steps` operations to `x`, and checks each one. Those that are refused leave the view as it was.
chained random_chain(trial& t, const placed& x, i64 steps);
}  // namespace support
