// Overruling the choice of a strategy, to test one on small inputs or to measure what it is worth.
#pragma once

#include <cstdint>

#include "weft/core/isa.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Every family's `choose` takes one of these. Operations always pass the default, which leaves the choice to it.
template <class Strategy>
class steering
{
public:
    constexpr steering() noexcept = default;

    /// Takes `strategy` for every job that it can do, and the family's most general one for the others.
    static constexpr steering only(Strategy strategy) noexcept { return {rule::only, strategy}; }

    /// Chooses as if `strategy` did not exist.
    static constexpr steering without(Strategy strategy) noexcept { return {rule::without, strategy}; }

    /// Whether to take `strategy` if it can do the job, given whether it `pays` there.
    constexpr bool picks(Strategy strategy, bool pays = true) const noexcept
    {
        if (rule_ == rule::only) return strategy == named_;
        return pays && (rule_ == rule::none || strategy != named_);
    }

    /// Whether it is to be taken even where it does not pay.
    constexpr bool forces(Strategy strategy) const noexcept { return picks(strategy, false); }

private:
    enum class rule : std::uint8_t
    {
        none,
        only,
        without
    };

    constexpr steering(rule given, Strategy named) noexcept : rule_(given), named_(named) {}

    rule rule_ = rule::none;
    Strategy named_{};
};
}  // namespace weft::kernel::inline WEFT_ISA
