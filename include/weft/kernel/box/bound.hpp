// A kernel in two halves. Binding it to its boxes' layouts makes every choice, and running it only loops.
#pragma once

#include <new>

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel
{
/// Gives so many bytes, from a cache line on, which last as long as the bound kernel. Nothing in them is destroyed.
using state_memory = function_ref<byte*(index bytes)>;

struct bound_call
{
    byte* const* origins;  ///< of the boxes
    byte* const* next;     ///< those of the call that follows
    const byte*
        ahead;  ///< null, or memory to prefetch meanwhile, as much as the target has unless the kernel says otherwise
    std::uint64_t unchanging = 0;  ///< a bit for each box whose memory no call writes
};

/// It has its working memory in it, and so is for one thread. It was bound to origins that hold no elements, and that
/// are close together only if they will keep that distance. A kernel that declines its boxes gives no `loop`.
struct bound_kernel
{
    void (*loop)(void* state, const bound_call& call) = nullptr;
    void* state = nullptr;
};
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
/// Makes a `State` of the arguments. The kernel calls its `run(call)`.
template <class State, class... Arguments>
bound_kernel bound(state_memory memory, Arguments&&... arguments)
{
    static_assert(std::is_trivially_destructible_v<State>);
    const auto loop = [](void* state, const bound_call& call) { static_cast<State*>(state)->run(call); };
    return {loop, ::new (static_cast<void*>(memory(width_of<State>))) State(std::forward<Arguments>(arguments)...)};
}
}  // namespace weft::kernel::inline WEFT_ISA
