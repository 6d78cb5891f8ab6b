// Tensors made of copies of another: whole, or element by element.
#pragma once

#include "weft/infer/assemble.hpp"
#include "weft/kernel/index.hpp"
#include "weft/ops/rearranging.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct tiling : replicating
{
    tiling(checker& check, const dims& x, const dims& reps) : replicating(x, tiled(check, x, reps), false) {}
};

struct repeating : replicating
{
    repeating(checker& check, const dims& x, const dims& count, index axis)
        : replicating(x, repeated(check, x, count, axis).shape, true)
    {
    }
};

/// With a count for each slice.
struct repeating_each
{
    joint whole;
    const dims* counts;
    dims kept{};    ///< in a stage, the counts
    dims starts{};  ///< and where each slice's repeats begin, and the end

    repeating_each(checker& check, const dims& x, const dims& given, index axis)
        : whole(repeated(check, x, given, axis)), counts(&given)
    {
    }

    const dims& shape() const noexcept { return whole.shape; }

    void configure(stage& self)
    {
        self.inner_axis = last_long_axis(shape());
        counts = &(kept = *counts);
        starts = {0};
        for (const index count : kept) starts.push_back(starts.back() + count);
    }

    region input_region(const dims& /*x*/, region box) const noexcept
    {
        box[whole.axis] = pieces_holding(box[whole.axis], starts);
        return box;
    }

    /// A box may cut the repeats of its first and last slices short.
    void run(const region& box, const strided& to, const strided& from) const
    {
        const std::size_t axis = whole.axis;
        if (box.empty()) return kernel::repeat_each(to, from, axis, {counts->data(), counts->size()});
        const interval slices = pieces_holding(box[axis], starts);
        index done = 0;
        const auto add = [&](index first, std::span<const index> some, index total) {
            if (total > 0)
                kernel::repeat_each(to.part(axis, done, total), from.part(axis, first, std::ssize(some)), axis, some);
            done += total;
        };
        const index head = smaller(starts[at(slices.first + 1)] - box[axis].first, box[axis].count);
        add(0, {&head, 1}, head);
        if (slices.count == 1) return;
        const index tail = box[axis].end() - starts[at(slices.end() - 1)];
        add(1, {counts->data() + slices.first + 1, at(slices.count - 2)}, box[axis].count - head - tail);
        add(slices.count - 1, {&tail, 1}, tail);
    }
};

template <class Out, class X>
auto repeat_by(Out&& out, const X& x, const dims& counts, index axis)
{
    if (counts.size() == 1) return detail::apply<repeating>("repeat", std::forward<Out>(out), x)(counts, axis);
    return detail::apply<repeating_each>("repeat", std::forward<Out>(out), x)(counts, axis);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// `x`, `reps[axis]` times along each axis. The shorter of its shape and `reps` gets leading ones.
///
///     weft::tile(xt::xarray<int>{1, 2}, {2})   // {1, 2, 1, 2}
template <tensor X>
[[nodiscard]] auto tile(const X& x, const dims& reps)
{
    return detail::apply<detail::tiling>("tile", detail::to_result, x)(reps);
}

template <tensor Out, tensor X>
void tile_into(Out&& out, const X& x, const dims& reps)
{
    detail::apply<detail::tiling>("tile", std::forward<Out>(out), x)(reps);
}

/// Slice `i` along `axis`, `counts[i]` times in a row.
///
///     weft::repeat(xt::xarray<int>{1, 2}, {3, 1}, 0)   // {1, 1, 1, 2}
template <tensor X>
[[nodiscard]] auto repeat(const X& x, const dims& counts, detail::integer axis)
{
    return detail::repeat_by(detail::to_result, x, counts, axis);
}

template <tensor Out, tensor X>
void repeat_into(Out&& out, const X& x, const dims& counts, detail::integer axis)
{
    detail::repeat_by(std::forward<Out>(out), x, counts, axis);
}

/// Every slice along `axis`, `count` times in a row.
template <tensor X>
[[nodiscard]] auto repeat(const X& x, std::integral auto count, detail::integer axis)
{
    return detail::apply<detail::repeating>("repeat", detail::to_result, x)(dims{count}, axis);
}

template <tensor Out, tensor X>
void repeat_into(Out&& out, const X& x, std::integral auto count, detail::integer axis)
{
    detail::apply<detail::repeating>("repeat", std::forward<Out>(out), x)(dims{count}, axis);
}
}  // namespace weft::inline WEFT_ISA
