// Results that need no element of an input. A run must still make the checks that lead up to that input.
#pragma once

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Its first input as it is. The others are only there to be part of the run.
template <class = on_demand>
class checking_stage final : public stage
{
public:
    checking_stage(const char* op, const edge& result, const std::vector<edge>& unread)
        : stage(op, result.shape(), result.width(), {result})
    {
        inputs.insert(inputs.end(), unread.begin(), unread.end());
        is_regular = true;
    }

    void plan(const region& box, const place& to, box_needs& needs) const override { needs.hand_on(0, box, to); }
};

template <class = on_demand>
WEFT_NOINLINE edge with_checks_of(checker& check, std::vector<edge> unread, const edge& result)
{
    std::erase_if(unread, [](const edge& input) { return !input.from->can_refuse; });
    return unread.empty() ? result : added(check, new checking_stage<>(check.op(), result, unread));
}

/// The result of any operation on `inputs` whose `shape` has no elements.
template <class = on_demand>
edge empty_edge(checker& check, std::vector<edge> inputs, const dims& shape, index width)
{
    return with_checks_of(check, std::move(inputs),
                          leaf_edge("nothing", nullptr, width, shape, dims::filled(shape.size(), 0), nullptr));
}
}  // namespace weft::detail::inline WEFT_ISA
