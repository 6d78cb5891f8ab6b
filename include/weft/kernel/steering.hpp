// Overruling the choice of a strategy, to test one on small inputs or to measure what it is worth.
#pragma once

#include "weft/core/isa.hpp"
#include "weft/kernel/strategies.hpp"

namespace weft::kernel
{
struct steering
{
    enum class rule : std::uint8_t
    {
        none,
        only,    ///< its family takes it for every job that it can do, and the most general one for the others
        without  ///< its family chooses as if it did not exist
    };

    rule applied = rule::none;
    strategy_number named = 0;
    bool taken[512] = {};  ///< by number, the strategies that have run
};

/// Only weft's tests and benchmarks set this, and while no other thread is in a call.
WEFT_SHARED inline constinit steering* current_steering = nullptr;
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
WEFT_COLD WEFT_NOINLINE inline bool is_steered_to(strategy_number strategy, bool pays) noexcept
{
    const steering& steer = *current_steering;
    if (steer.applied == steering::rule::none || strategy / 16 != steer.named / 16) return pays;
    return steer.applied == steering::rule::only ? strategy == steer.named : pays && strategy != steer.named;
}

/// Whether to take `strategy` if it can do the job, given whether it `pays` there.
template <class Strategy>
bool picks(Strategy strategy, bool pays = true) noexcept
{
    return current_steering == nullptr ? pays : is_steered_to(static_cast<strategy_number>(strategy), pays);
}

/// Whether it is to be taken even where it does not pay.
template <class Strategy>
bool forces(Strategy strategy) noexcept
{
    return picks(strategy, false);
}

/// Whether any strategy is being forced. The paths for small jobs then stand aside.
inline bool is_forcing() noexcept
{
    return current_steering != nullptr && current_steering->applied == steering::rule::only;
}

/// A family passes its choice through this.
template <class Strategy>
Strategy taken(Strategy strategy) noexcept
{
    if (current_steering != nullptr) current_steering->taken[static_cast<strategy_number>(strategy)] = true;
    return strategy;
}
}  // namespace weft::kernel::inline WEFT_ISA
