// A view's shape in the type that xtensor wants.
#pragma once

#include <atomic>

#include "weft/core/dims.hpp"
#include "weft/expr/concepts.hpp"

namespace weft::detail
{
/// That type allocates above four axes, and weft itself has no use for it. So a longer one is only made on request.
class xtensor_shape
{
public:
    using list = xt::svector<std::size_t, 4>;

    // These are flattened so that they emit no function of xtensor's, which all instruction sets would share.
    WEFT_PER_ISA WEFT_FLATTEN xtensor_shape() noexcept {}
    WEFT_PER_ISA WEFT_FLATTEN explicit xtensor_shape(const dims& extents) noexcept { set_short(extents); }

    xtensor_shape(const xtensor_shape&) = delete;
    xtensor_shape& operator=(const xtensor_shape&) = delete;

    WEFT_PER_ISA WEFT_FLATTEN ~xtensor_shape()
    {
        if (const list* const made = long_.load(std::memory_order_relaxed)) discard(made);
    }

    /// References that `get` has returned stay valid.
    WEFT_PER_ISA WEFT_FLATTEN void set(const dims& extents) noexcept
    {
        set_short(extents);
        if (list* const made = long_.load(std::memory_order_relaxed)) set_long(*made, extents);
    }

    /// The same for shape [0].
    WEFT_PER_ISA WEFT_FLATTEN void set_empty() noexcept { short_.assign(std::size_t{1}, 0); }

    /// `extents` are those that it was last given. Threads may call this at the same time.
    WEFT_PER_ISA const list& get(const dims& extents) const noexcept
    {
        return extents.size() <= short_rank ? short_ : made_long(extents);
    }

private:
    static constexpr std::size_t short_rank = 4;

    WEFT_PER_ISA void set_short(const dims& extents) noexcept
    {
        const std::size_t rank = extents.size() <= short_rank ? extents.size() : 0;
        short_.assign(short_rank, 0);  // with any other length, this would call memset
        for (std::size_t axis = rank; axis < short_rank; ++axis) short_.pop_back();
        const std::int64_t* const entries = extents.data();
        for (std::size_t axis = 0; axis < rank; ++axis)
        {
            WEFT_SHORT_LOOP(axis);
            short_[axis] = static_cast<std::size_t>(entries[axis]);
        }
    }

    WEFT_PER_ISA WEFT_NOINLINE WEFT_FLATTEN static void set_long(list& shape, const dims& extents) noexcept
    {
        shape.assign(extents.begin(), extents.end());
    }

    WEFT_PER_ISA WEFT_NOINLINE WEFT_FLATTEN static void discard(const list* shape) noexcept { delete shape; }

    WEFT_PER_ISA WEFT_NOINLINE WEFT_FLATTEN const list& made_long(const dims& extents) const noexcept
    {
        list* known = long_.load(std::memory_order_acquire);
        if (known != nullptr) return *known;
        auto* const made = new list;  // NOLINT(bugprone-unhandled-exception-at-new): xtensor's shapes may not throw
        set_long(*made, extents);
        if (long_.compare_exchange_strong(known, made, std::memory_order_acq_rel)) return *made;
        discard(made);
        return *known;
    }

    list short_;
    mutable std::atomic<list*> long_ = nullptr;
};
}  // namespace weft::detail
