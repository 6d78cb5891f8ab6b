// Sorting whole lines by their keys: short ones with a line in each lane, and longer ones over all the lanes.
//
// Networks are not stable. So for argsort a key has its position in its low bits; and for sort, the few elements that
// share a key without sharing their bits, the zeros and NaNs, are put back in their first order.
#pragma once

#include "weft/kernel/rank/job.hpp"
#include "weft/kernel/rank/key_lists.hpp"
#include "weft/kernel/rank/network.hpp"
#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One worker's way to sort. With `Places`, its results are the elements' positions.
template <class Value, bool Places>
class line_sorter
{
public:
    using key = rank_key<Value>;
    using result = std::conditional_t<Places, index, key>;

    /// A key of 64 bits leaves no room for a position.
    static constexpr bool has_network = !Places || sizeof(key) == 4;

    static bool takes_network(index length) noexcept { return has_network && length <= tuning::network_sorted_line; }

    static index bytes_for(index length, bool across) noexcept
    {
        const index keys = room_for<key>(across ? length * lanes : length + lanes);
        if (!takes_network(length)) return keys + room_for<typename key_list<key>::sort_entry>(2 * length);
        return keys + 2 * room_for<entries>(rows_for(across ? length : ceil_div(length, entry_lanes)));
    }

    line_sorter(index length, bool across, rank_order<Value> order, byte* memory) noexcept
        : length_(length), order_(order), keys_(carve<key>(memory, across ? length * lanes : length + lanes)),
          count_(rows_for(across ? length : ceil_div(length, entry_lanes))), memory_(memory)
    {
    }

    /// A tile whose columns are the lines. `to` may be `from`.
    WEFT_NOINLINE void sort_across(const line_tile& to, const line_tile& from, index lines) const noexcept
    {
        if constexpr (has_network)
            for (index first = 0; first < lines; first += lanes)
            {
                const index used = smaller(lanes, lines - first);
                const byte* const column = from.first + first * width;
                const bool is_plain = make_keys(column, from.steps[0], length_, used);
                for (index lane = 0; lane < used; lane += entry_lanes)
                {
                    for (index row = 0; row < length_; ++row) enter(rows() + row, keys_ + row * lanes + lane, row, 0);
                    for (index row = length_; row < count_; ++row) rows()[row] = padding;
                    network::sort_lanes(rows(), count_, length_);
                    for (index row = 0; row < length_; ++row) rows()[row] = left(rows()[row]);
                    for (index i = 0; !is_plain && i < used; ++i)
                        restore(list() + i, lanes, column + i * width, from.steps[0]);
                    for (index row = 0; row < length_; ++row)
                        store_within(to.row(row) + (first + lane) * width_of<result>, rows()[row],
                                     (used - lane) * width_of<result>);
                }
            }
    }

    /// One contiguous line. `to` may be `from`.
    WEFT_NOINLINE void sort_along(byte* to, const byte* from) const noexcept
    {
        const index whole = length_ / lanes;
        bool is_plain = make_keys(from, vector_bytes, whole, lanes);
        if (whole * lanes < length_)
            is_plain &= make_keys(from + whole * vector_bytes, 0, 1, length_ - whole * lanes, whole);
        if (!takes_network(length_)) return sort_by_digits(to, from);
        if constexpr (has_network)
        {
            const index used = ceil_div(length_, entry_lanes);
            for (index row = 0; row < used; ++row) enter(rows() + row, keys_ + row * entry_lanes, row * entry_lanes, 1);
            for (index i = length_; i < used * entry_lanes; ++i) list()[i] = padding;
            for (index row = used; row < count_; ++row) rows()[row] = padding;
            network::sort_lanes(rows(), count_, used);
            network::merge_lanes(rows(), count_);
            for (index row = 0; row < count_; ++row) rows()[row] = left(rows()[row]);

            strided sorted(memory_, width_of<entry>);
            sorted.axes = {{entry_lanes, width_of<entry>}, {count_, vector_bytes}};
            entry* const in_order = list() + count_ * entry_lanes;
            copy_here(sorted.packed(in_order, sorted.width), sorted);
            if (!is_plain) restore(in_order, 1, from, width);
            std::memcpy(to, in_order, static_cast<std::size_t>(length_ * width_of<result>));
        }
    }

private:
    /// A key and a position are the bits of a positive double, since every processor has a minimum for those.
    using entry = std::conditional_t<Places, double, key>;
    using entries = batch<entry>;
    using network = sorting_network<entry>;
    using keys = batch<key>;
    static constexpr index width = width_of<key>;
    static constexpr index lanes = lanes_of<key>;
    static constexpr index entry_lanes = lanes_of<entry>;
    static constexpr entry padding = (std::numeric_limits<entry>::max)();
    static constexpr int place_bits = 29;

    static index rows_for(index used) noexcept
    {
        return static_cast<index>(std::bit_ceil(static_cast<std::uint64_t>(larger(used, network::least_rows))));
    }

    entries* rows() const noexcept { return reinterpret_cast<entries*>(memory_); }
    entry* list() const noexcept { return reinterpret_cast<entry*>(memory_); }

    /// Lists the keys of `count` vectors that have so many lanes `used`, from row `first` on. Returns whether the keys
    /// tell the elements' bits.
    bool make_keys(const byte* from, index step, index count, index used, index first = 0) const noexcept
    {
        const rank_order<Value> order = order_;
        keys lost(0);
        for (index row = 0; row < count; ++row)
        {
            const keys bits =
                used == lanes ? load<keys>(from + row * step) : load_first<keys>(from + row * step, used * width);
            const keys ranks = order.keys_of(bits);
            if constexpr (!Places) lost |= order.elements_of(ranks) ^ bits;
            store_at(keys_ + (first + row) * lanes, ranks);
        }
        return xsimd::all(lost == keys(0));
    }

    /// The lanes' positions are `step` apart from `first` on.
    WEFT_INLINE static void enter(entries* row, const key* ranks, [[maybe_unused]] index first,
                                  [[maybe_unused]] index step) noexcept
    {
        if constexpr (!Places) *row = load<entries>(ranks);
        else
        {
            std::uint64_t bits[entry_lanes];
            generate_block<entry_lanes>(bits, [=](index i) {
                return (static_cast<std::uint64_t>(index{ranks[i]} + (index{3} << 31)) << place_bits)
                       + static_cast<std::uint64_t>(first + i * step);
            });
            *row = xsimd::bitwise_cast<double>(load<batch<std::uint64_t>>(bits));
        }
    }

    /// The bits of the results.
    WEFT_INLINE entries left(const entries& row) const noexcept
    {
        if constexpr (!Places) return order_.elements_of(row);
        else
            return xsimd::bitwise_cast<double>(xsimd::bitwise_cast<std::uint64_t>(row)
                                               & batch<std::uint64_t>(low_bits(place_bits)));
    }

    /// Gives the zeros and NaNs of a sorted line, `spacing` apart, the bits of those in the line that it came from.
    WEFT_NOINLINE void restore([[maybe_unused]] entry* sorted, [[maybe_unused]] index spacing,
                               [[maybe_unused]] const byte* from, [[maybe_unused]] index step) const noexcept
    {
        if constexpr (!Places && std::is_floating_point_v<Value>)
            for (const bool of_zeros : {true, false})
            {
                const auto belongs = [&](key bits) {
                    return of_zeros ? (bits & order_.best) == 0 : (bits & order_.best) > order_.infinity();
                };
                index next = 0;
                while (next < length_ && !belongs(sorted[next * spacing])) ++next;
                for (index i = 0; next < length_ && i < length_; ++i)
                    if (const auto bits = load<key>(from + i * step); belongs(bits)) sorted[next++ * spacing] = bits;
            }
    }

    void sort_by_digits(byte* to, const byte* from) const noexcept
    {
        generate<lanes>(keys_, length_, [this](index i) { return ~keys_[i]; });  // a list puts its greatest key first
        const auto* const order =
            key_list<key>(keys_, length_).sorted(reinterpret_cast<typename key_list<key>::sort_entry*>(memory_));
        if constexpr (!Places)
            from = static_cast<const byte*>(std::memcpy(keys_, from, static_cast<std::size_t>(length_ * width)));
        for (index i = 0; i < length_; ++i)
            store_at(to + i * width_of<result>,
                     Places ? static_cast<result>(order[i].place) : load<key>(from + order[i].place * width));
    }

    index length_;
    rank_order<Value> order_;
    key* keys_;
    index count_;  ///< of the network's rows
    byte* memory_;
};

template <class Value, bool Places>
WEFT_NOINLINE void sort_lines(const rank_job& job, rank_order<Value> order)
{
    using sorter = line_sorter<Value, Places>;
    const line_boxes& boxes = job.boxes;
    const index length = boxes.extent();
    const bool fills_lanes = boxes.lines() * boxes.groups() >= job.lanes() / 2;
    const bool across =
        sorter::has_network && length <= tuning::lane_sorted_line && picks(sort_strategy::line_per_lane, fills_lanes);
    taken(across ? sort_strategy::line_per_lane : sort_strategy::line_by_line);

    // Lines that share their cache lines are read together.
    const index run = cache_line / job.width;
    const index neighbours =
        across || (boxes.lines_are_innermost() && length <= tuning::network_sorted_line / run) ? run : 1;
    const index lines = larger(tuning::line_tile / job.width / length / neighbours, 1) * neighbours;
    line_tiling tiling(boxes, across, lines * length, lines);
    tiling.packed = across && tiling.groups > 1;
    const line_port::format results{width_of<typename sorter::result>, Places ? nullptr : job.narrow};
    const index bytes = line_port::bytes_for(boxes.input(), tiling, {job.width, job.widen})
                        + line_port::bytes_for(boxes.target().width, tiling.count() * length, results)
                        + sorter::bytes_for(length, across);
    share_bundles(boxes, tiling, bytes, [&](byte* memory, index first, index last) {
        line_port input(boxes.input(), tiling, {job.width, job.widen}, memory);
        line_port output(boxes.target(), tiling, tiling.count() * length, results, memory);
        const sorter own(length, across, order, memory);
        for (index number = first; number < last; ++number)
        {
            const line_bundle bundle = tiling.bundle(boxes, number);
            const line_tile from = input.read(bundle, 0, length);
            const line_tile to = output.begin_write(bundle, 0, length);
            if (across) own.sort_across(to, from, bundle.count());
            for (index i = 0; !across && i < bundle.count(); ++i)
                own.sort_along(to.row(i / bundle.lines, i % bundle.lines),
                               from.row(i / bundle.lines, i % bundle.lines));
            output.finish_write();
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
