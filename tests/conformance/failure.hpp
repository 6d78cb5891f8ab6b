// How a case fails.
#pragma once

#include <stdexcept>

namespace conformance
{
/// A wrong answer or a case that cannot be run. It is not a weft::error, so it never passes for an expected refusal.
struct failure : std::runtime_error
{
    using std::runtime_error::runtime_error;
};
}  // namespace conformance
