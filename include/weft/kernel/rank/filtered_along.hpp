// The best of one line at a time. Vectors are compared with a bar that k elements are known to reach, and the few that
// pass join a list of candidates. When that has grown by k it is cut back, which raises the bar: so the time is linear.
#pragma once

#include "weft/kernel/rank/job.hpp"
#include "weft/kernel/rank/key_lists.hpp"
#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A line's candidates, in the order of their positions.
template <class Value>
class rank_candidates
{
public:
    using key = rank_key<Value>;
    using sort_entry = key_list<key>::sort_entry;

    /// The most that there can be.
    static index capacity(index k, index extent) noexcept { return smaller(limit(k) + block, extent); }

    static index bytes_for(index capacity) noexcept
    {
        return room_for<key>(capacity + lanes) + room_for<index>(capacity);
    }

    /// `shared` is working memory for as many, and a vector more. It keeps nothing between calls.
    rank_candidates(index k, index capacity, rank_order<Value> order, key* shared, byte*& memory) noexcept
        : k_(k), order_(order), keys_(shared), bits_(carve<key>(memory, capacity + lanes)),
          places_(carve<index>(memory, capacity))
    {
    }

    /// Takes the `length` elements of the line from position `first` on.
    void add(const byte* elements, index first, index length) noexcept
    {
        if (first == 0)
        {
            count_ = 0;
            bar_ = order_.worst;
            look_ahead(elements, length);
        }
        for (index at = 0, cuts = 0; at < length;)
        {
            at = filter(elements, first, at, length);
            if (count_ <= limit(k_)) continue;
            cut();
            if (++cuts == tuning::rising_cuts) look_ahead(elements + at * width, length - at);
        }
    }

    /// Writes the best k, in order. `room` has two entries for each candidate.
    void write(byte* values, byte* indices, sort_entry* room) noexcept
    {
        if (count_ > k_ + k_ / 2 + 2 * lanes) cut();
        const sort_entry* const order = keyed(bits_, count_).sorted(room);
        for (index i = 0, k = k_; i < k; ++i)
        {
            store_at(values + i * width, bits_[order[i].place]);
            store_at(indices + i * width_of<index>, places_[order[i].place]);
        }
    }

private:
    using keys = batch<key>;
    static constexpr index width = width_of<key>;
    static constexpr index lanes = lanes_of<key>;
    static constexpr index block = 4 * lanes;

    static index limit(index k) noexcept { return 2 * k + tuning::spare_candidates; }
    index roughly_k() const noexcept { return k_ + k_ / 8 + 1; }

    key_list<key> keyed(const key* bits, index count) const noexcept
    {
        const rank_order<Value> order = order_;
        for (index at = 0; at < count; at += lanes) store_at(keys_ + at, order.keys_of(load<keys>(bits + at)));
        return {keys_, count};
    }

    /// Adds the elements from `at` on that may reach the bar, until the list is full. Returns where it stopped.
    index filter(const byte* elements, index first, index at, index length) noexcept
    {
        const rank_order<Value> order = order_;
        const batch<Value> bar(order.score_at(bar_));
        const index most = limit(k_);
        key* const bits = bits_;
        index* const places = places_;
        index count = count_;
        const auto admit = [&](index start, std::uint64_t passed) WEFT_INLINE_LAMBDA {
            for (; passed != 0; passed &= passed - 1, ++count)
            {
                const index place = start + std::countr_zero(passed);
                bits[count] = load<key>(elements + place * width);
                places[count] = first + place;
            }
        };
        const auto passing = [&](index start) WEFT_INLINE_LAMBDA -> std::uint64_t {
            const auto fails = [&](index i) WEFT_INLINE_LAMBDA {
                return order.scores_of(load<keys>(elements + (start + i * lanes) * width)) < bar;
            };
            const auto a = fails(0), b = fails(1), c = fails(2), d = fails(3);
            if (xsimd::all(a & b & c & d)) return 0;
            return ~(a.mask() | (b.mask() << lanes) | (c.mask() << 2 * lanes) | (d.mask() << 3 * lanes))
                   & low_bits(block);
        };
        for (; at + block <= length && count <= most; at += block)
        {
            prefetch(elements, at * width + tuning::load_lead, block * width);
            admit(at, passing(at));
        }
        if (at < length && count <= most)
        {
            admit(at, length < block ? low_bits(length) : passing(length - block) >> (at + block - length));
            at = length;
        }
        count_ = count;
        return at;
    }

    WEFT_NOINLINE void cut() noexcept
    {
        auto [bar, ties] = keyed(bits_, count_).select(k_, roughly_k());
        index kept = 0;
        for (index i = 0, count = count_; i < count; ++i)
        {
            const key rank = keys_[i];
            ties -= rank == bar;
            bits_[kept] = bits_[i];
            places_[kept] = places_[i];
            kept += (rank > bar) | ((rank == bar) & (ties >= 0));
        }
        count_ = kept;

        // A later element that only ties with these ranks after them.
        if (bar >= bar_) bar_ = bar == order_.best ? bar : bar + 1;
    }

    /// Raises the bar by elements yet to be filtered. They are dealt into about 2k hands, and if k hands reach a bar
    /// then so do k elements. Few more than k pass it.
    WEFT_NOINLINE void look_ahead(const byte* elements, index length) noexcept
    {
        const index hands = round_up(2 * k_, 2 * lanes);
        if (length < 2 * hands) return;
        const rank_order<Value> order = order_;
        const auto scores = [&](index at) { return order.scores_of(load<keys>(elements + at * width)); };
        for (index hand = 0; hand < hands; hand += 2 * lanes)
        {
            batch<Value> one = scores(hand);
            batch<Value> other = scores(hand + lanes);
            for (index at = hand + hands; at + 2 * lanes <= length; at += hands)
            {
                prefetch(elements, at * width + tuning::load_lead, 2 * vector_bytes);
                one = (xsimd::max)(one, scores(at));
                other = (xsimd::max)(other, scores(at + lanes));
            }
            store_at(keys_ + hand, order.keys_of(order.bits_of(one)));
            store_at(keys_ + hand + lanes, order.keys_of(order.bits_of(other)));
        }
        bar_ = static_cast<key>(larger(bar_, key_list<key>(keys_, hands).select(k_, roughly_k()).bar));
    }

    index k_;
    rank_order<Value> order_;
    key* keys_;
    key* bits_;
    index* places_;
    index count_ = 0;
    key bar_ = 0;
};

template <class Value>
void rank_by_filtering(const rank_job& job, rank_order<Value> order)
{
    using candidates = rank_candidates<Value>;
    using key = candidates::key;
    using sort_entry = candidates::sort_entry;
    const line_boxes& boxes = job.boxes;
    const index k = job.k();
    const index capacity = candidates::capacity(k, boxes.extent());
    const index list_bytes = candidates::bytes_for(capacity);

    // Long lines that share their cache lines are read together, each with a list of its own.
    const index elements = tuning::filtered_tile / job.width;
    const index neighbours = smaller(cache_line / job.width, tuning::largest_buffer / list_bytes);
    const line_tiling tiling(boxes, false, elements,
                             larger(elements / boxes.extent(), boxes.lines_are_innermost() ? neighbours : 1));
    const index lists = tiling.length == boxes.extent() ? 1 : tiling.lines;
    const index bytes = rank_ports::bytes_for(job, tiling) + room_for<key>(capacity + job.lanes())
                        + room_for<sort_entry>(2 * capacity) + room_for<candidates>(lists) + lists * list_bytes;
    share_bundles(boxes, tiling, bytes, [&](byte* memory, index first_bundle, index last_bundle) {
        rank_ports ports(job, tiling, memory);
        key* const keys = carve<key>(memory, capacity + job.lanes());
        sort_entry* const room = carve<sort_entry>(memory, 2 * capacity);
        auto* const list = reinterpret_cast<candidates*>(std::exchange(memory, memory + room_for<candidates>(lists)));
        for (index i = 0; i < lists; ++i)
            ::new (static_cast<void*>(list + i)) candidates(k, capacity, order, keys, memory);
        for (index number = first_bundle; number < last_bundle; ++number)
        {
            const line_bundle bundle = tiling.bundle(boxes, number);
            const line_tile values = ports.values.begin_write(bundle, 0, k);
            const line_tile indices = ports.indices.begin_write(bundle, 0, k);
            for (index first = 0; first < boxes.extent(); first += tiling.length)
            {
                const index length = smaller(tiling.length, boxes.extent() - first);
                const line_tile from = ports.input.read(bundle, first, length);
                for (index group = 0; group < bundle.groups; ++group)
                    for (index line = 0; line < bundle.lines; ++line)
                    {
                        candidates& own = list[lists == 1 ? 0 : line];
                        own.add(from.row(group, line), first, length);
                        if (first + length == boxes.extent())
                            own.write(values.row(group, line), indices.row(group, line), room);
                    }
            }
            ports.values.finish_write();
            ports.indices.finish_write();
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
