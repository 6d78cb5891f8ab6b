// Laying out buffers in one block of memory, so that those which are never alive together share their room.
#pragma once

#include <algorithm>
#include <vector>

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class = on_demand>
class buffer_packing
{
public:
    void clear() noexcept { buffers_.clear(); }

    /// Returns the number of a new buffer.
    std::size_t add(index bytes)
    {
        buffers_.push_back({round_up(bytes, kernel::cache_line), SIZE_MAX, 0, 0});
        return buffers_.size() - 1;
    }

    /// A buffer is alive from the first time that it is used to the last.
    void use(std::size_t number, std::size_t time) noexcept
    {
        buffers_[number].first = (std::min)(buffers_[number].first, time);
        buffers_[number].last = (std::max)(buffers_[number].last, time);
    }

    /// Gives each buffer the lowest offset that is free while it lives. Returns the size of the block, which saturates.
    index pack()
    {
        waiting_.clear();
        alive_.clear();
        for (buffer& each : buffers_) waiting_.push_back(&each);
        std::sort(waiting_.begin(), waiting_.end(),
                  [](const buffer* a, const buffer* b) { return a->first != b->first ? a->first < b->first : a < b; });
        index total = 0;
        std::size_t unswept = 0;  // buffers to go before the dead are next cleared out
        std::size_t above = 0;
        for (buffer* const next : waiting_)
        {
            if (unswept-- == 0)
            {
                std::erase_if(alive_, [=](const buffer* other) { return other->last < next->first; });
                unswept = alive_.size() < few_buffers ? 0 : alive_.size() / 4;
                above = 0;
            }
            next->offset = above == 0 ? 0 : alive_[above - 1]->end();
            for (; above < alive_.size() && alive_[above]->offset - next->offset < next->bytes; ++above)
                next->offset = alive_[above]->end();
            alive_.insert(alive_.begin() + static_cast<std::ptrdiff_t>(above++), next);
            total = larger(total, next->end());
        }
        return total;
    }

    index offset(std::size_t number) const noexcept { return buffers_[number].offset; }

    /// No memory holds this much, and sums of a few such sizes cannot overflow.
    static constexpr index most_bytes = max_size / 4;

private:
    /// While more are alive, a search goes on from where the last one ended, so that the time stays linear.
    static constexpr std::size_t few_buffers = 64;

    struct buffer
    {
        index bytes;
        std::size_t first;
        std::size_t last;
        index offset;

        index end() const noexcept { return smaller(offset + bytes, most_bytes); }
    };

    static index round_up(index bytes, index unit) noexcept
    {
        return detail::round_up(smaller(bytes, most_bytes), unit);
    }

    std::vector<buffer> buffers_;
    std::vector<buffer*> waiting_;
    std::vector<buffer*> alive_;  ///< by rising offset
};
}  // namespace weft::detail::inline WEFT_ISA
