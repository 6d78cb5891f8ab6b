// For operations whose shape depends on values. This alone is computed while a pipeline is built.
#pragma once

#include "weft/ops/reducer.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// How many of the flags are true now.
template <class Flags>
index count_now(checker& check, const Flags& flags)
{
    const auto total = detail::apply<reducer<reduction::sum, index, bool>>(check.op(), to_result,
                                                                           flags)(axes_or_all(drop_dims), drop_dims);
    index count = 0;
    run_pipeline(check, strided(&count, width_of<index>), pipeline_access::edge_in(total), {},
                 {.reads_examples = true});
    return count;
}
}  // namespace weft::detail::inline WEFT_ISA
