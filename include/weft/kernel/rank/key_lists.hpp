// Selecting from and sorting a list of keys, by counting. No order of the keys makes either slow.
//
// A list has room for a vector past its end.
#pragma once

#include <limits>

#include "weft/kernel/rank/keys.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Key>
class key_list
{
public:
    /// The keys above `bar` and the first `ties` that equal it.
    struct selection
    {
        Key bar;
        index ties;
    };

    struct sort_entry
    {
        std::make_unsigned_t<Key> distance;  ///< below the greatest key
        index place;
    };

    key_list(Key* first, index count) noexcept : keys_(first), count_(count)
    {
        store_at(first + count, keys((std::numeric_limits<Key>::min)()));
    }

    /// Selects the best `k` keys, or up to `most` if that is quicker, by halving the range that the bar can be in.
    selection select(index k, index most) const noexcept
    {
        auto [low, high] = range();
        index kept = count_;  // at or above `low`
        index above = 0;      // above `high`
        while (kept > most && low < high)
        {
            const auto middle = static_cast<Key>(low + static_cast<Key>(distance(low, high) / 2));
            const index found = count_above(middle);
            const bool is_enough = found >= k;
            low = is_enough ? middle + 1 : low;
            kept = is_enough ? found : kept;
            high = is_enough ? high : middle;
            above = is_enough ? above : found;
        }
        return {low, kept > most ? k - above : kept};
    }

    /// Lists the keys' places from the greatest key down, equal ones in their order. `room` has two entries for each.
    const sort_entry* sorted(sort_entry* room) const noexcept
    {
        return count_ <= tuning::counted_sort_vectors * lanes ? sorted_by_counting(room) : sorted_by_digits(room);
    }

private:
    using keys = batch<Key>;
    using unsigned_key = std::make_unsigned_t<Key>;
    static constexpr index lanes = lanes_of<Key>;

    static unsigned_key distance(Key low, Key high) noexcept
    {
        return static_cast<unsigned_key>(high) - static_cast<unsigned_key>(low);
    }

    std::array<Key, 2> range() const noexcept
    {
        keys low(keys_[0]);
        keys high = low;
        for (index at = 0; at < count_ && count_ >= lanes; at += lanes)
        {
            const auto some = load<keys>(keys_ + smaller(at, count_ - lanes));
            low = (xsimd::min)(low, some);
            high = (xsimd::max)(high, some);
        }
        Key lows[lanes_of<Key>];
        Key highs[lanes_of<Key>];
        store_at(lows, low);
        store_at(highs, high);
        std::array<Key, 2> ends{keys_[0], keys_[0]};
        for (index i = 0; i < smaller(lanes, count_); ++i)
        {
            ends[0] = static_cast<Key>(smaller(ends[0], smaller(lows[i], keys_[i])));
            ends[1] = static_cast<Key>(larger(ends[1], larger(highs[i], keys_[i])));
        }
        return ends;
    }

    index count_above(Key bar) const noexcept
    {
        constexpr index countable = index{1} << 30;
        index found = 0;
        for (index first = 0; first < count_; first += countable)
        {
            keys counts(0);
            for (index at = first, end = smaller(count_, first + countable); at < end; at += lanes)
                counts -= minus_ones(load<keys>(keys_ + at) > keys(bar));
            found += xsimd::reduce_add(counts);
        }
        return found;
    }

    /// A key's rank is the number of keys that beat it.
    const sort_entry* sorted_by_counting(sort_entry* order) const noexcept
    {
        static constexpr Key numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        for (index first = 0; first < count_; first += lanes)
        {
            const index end = smaller(first + lanes, count_);
            const auto own = load<keys>(keys_ + first);
            keys ranks(static_cast<Key>(first));
            for (index i = 0; i < first; ++i) ranks += minus_ones(own > keys(keys_[i]));
            for (index i = first; i < end; ++i)
            {
                const auto is_later = load<keys>(numbers) > keys(numbers[i - first]);
                ranks -= minus_ones((keys(keys_[i]) > own) | ((keys(keys_[i]) == own) & is_later));
            }
            for (index i = end; i < count_; ++i) ranks -= minus_ones(keys(keys_[i]) > own);
            Key found[lanes_of<Key>];
            store_at(found, ranks);
            for (index i = first; i < end; ++i) order[found[i - first]].place = i;
        }
        return order;
    }

    /// A radix sort, from the lowest byte up. Bytes that all the keys share are passed over.
    WEFT_NOINLINE const sort_entry* sorted_by_digits(sort_entry* order) const noexcept
    {
        sort_entry* spare = order + count_;
        const Key greatest = range()[1];
        unsigned_key used = 0;
        for (index i = 0; i < count_; ++i)
        {
            order[i] = {distance(keys_[i], greatest), i};
            used |= order[i].distance;
        }
        for (int shift = 0; shift < 8 * width_of<Key>; shift += 8)
        {
            if (((used >> shift) & 0xffU) == 0) continue;
            index starts[256] = {};
            for (index i = 0; i < count_; ++i) ++starts[(order[i].distance >> shift) & 0xffU];
            index total = 0;
            for (index& start : starts) total += std::exchange(start, total);
            for (index i = 0; i < count_; ++i) spare[starts[(order[i].distance >> shift) & 0xffU]++] = order[i];
            std::swap(order, spare);
        }
        return order;
    }

    const Key* keys_;
    index count_;
};
}  // namespace weft::kernel::inline WEFT_ISA
