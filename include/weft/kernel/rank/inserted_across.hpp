// The best few of many lines at once, with a line in each lane. Every element is inserted into a sorted list of slots
// by comparing and swapping, so short lines cost no branches, and lines that lie side by side are read in place.
#pragma once

#include "weft/kernel/rank/job.hpp"
#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The slots of a bundle's lines: for each, a row of keys and a row of positions.
template <class Value>
class slot_rows
{
public:
    using key = rank_key<Value>;

    static index bytes_for(index k, index lines) noexcept
    {
        return 2 * room_for<key>(round_up(k, 4) * round_up(lines, lanes));
    }

    slot_rows(index k, index lines, rank_order<Value> order, byte*& memory) noexcept
        : k_(k), pitch_(round_up(lines, lanes)), order_(order), keys_(carve<key>(memory, round_up(k, 4) * pitch_)),
          places_(carve<key>(memory, round_up(k, 4) * pitch_))
    {
    }

    /// Takes the `length` rows of a tile, which begin at position `first`.
    void insert(const line_tile& tile, index lines, index first, index length) const noexcept
    {
        if (k_ <= 2) insert_into<2>(tile, lines, first, length);
        else if (k_ <= 4) insert_into<4>(tile, lines, first, length);
        else insert_into<tuning::most_slots>(tile, lines, first, length);
    }

    /// Returns whether some of the values are yet to be fetched, because their keys do not tell their bits.
    bool write(const line_tile& values, const line_tile& indices, index lines) const noexcept
    {
        const rank_order<Value> order = order_;
        bool is_incomplete = false;
        for (index slot = 0; slot < k_; ++slot)
        {
            convert<index, key>(indices.row(slot), reinterpret_cast<const byte*>(places_ + slot * pitch_), lines);
            for (index line = 0; line < lines; line += lanes)
            {
                const auto ranks = load<keys>(keys_ + slot * pitch_ + line);
                store_within(values.row(slot) + line * width, order.elements_of(ranks), (lines - line) * width);
                is_incomplete |= (order.shared_lanes(ranks) & low_bits(smaller(lines - line, lanes))) != 0;
            }
        }
        return is_incomplete;
    }

    /// Copies the chosen elements that are in a tile.
    void fetch(const line_tile& values, const line_tile& tile, index lines, index first, index length) const noexcept
    {
        for (index slot = 0; slot < k_; ++slot)
            for (index line = 0; line < lines; ++line)
                if (const index row = places_[slot * pitch_ + line] - first; row >= 0 && row < length)
                    store_at(values.row(slot) + line * width, load<key>(tile.row(row) + line * width));
    }

private:
    using keys = batch<key>;
    static constexpr index width = width_of<key>;
    static constexpr index lanes = lanes_of<key>;

    /// Short lists have a fixed length, and so stay in registers.
    template <index Slots>
    WEFT_NOINLINE void insert_into(const line_tile tile, index lines, index first, index length) const noexcept
    {
        const slot_rows own = *this;
        const index used = Slots < tuning::most_slots ? Slots : k_;
        const index settled = tuning::settled_slots * used * lanes;
        const auto each_slot = [&](const auto& f) WEFT_INLINE_LAMBDA {
            if constexpr (Slots < tuning::most_slots)
                unrolled<Slots>([&](std::size_t slot) WEFT_INLINE_LAMBDA { f(static_cast<index>(slot)); });
            else
                for (index slot = 0; slot < used; ++slot) f(slot);
        };
        for (index line = 0; line < lines; line += lanes)
        {
            keys ranks[static_cast<std::size_t>(Slots)];
            keys places[static_cast<std::size_t>(Slots)];
            each_slot([&](index slot) WEFT_INLINE_LAMBDA {
                ranks[slot] = first == 0 ? keys(own.order_.worst) : load<keys>(own.keys_ + slot * own.pitch_ + line);
                places[slot] = first == 0 ? keys(0) : load<keys>(own.places_ + slot * own.pitch_ + line);
            });
            const index bytes = (lines - line) * width;
            for (index at = first; at < first + length; ++at)
            {
                const byte* const from = tile.row(at - first) + line * width;
                prefetch_line(from, tuning::near_step);
                const keys rank =
                    own.order_.keys_of(bytes >= vector_bytes ? load<keys>(from) : load_first<keys>(from, bytes));
                if (at >= settled && xsimd::none(rank > ranks[used - 1])) continue;

                // The worst key beats no empty slot, so the first of those is given its position beforehand.
                keys loser = rank;
                keys place(static_cast<key>(at));
                if (at < used)
                    each_slot([&](index slot) WEFT_INLINE_LAMBDA {
                        if (slot == at) places[slot] = place;
                    });

                // The element takes the first slot that it beats, and each that it displaces takes the next.
                each_slot([&](index slot) WEFT_INLINE_LAMBDA {
                    const auto is_beaten = rank > ranks[slot];
                    swap_where(is_beaten, places[slot], place);
                    if constexpr (width == 8 || vector_bytes == lane_bytes) swap_where(is_beaten, ranks[slot], loser);
                    else
                    {
                        const keys held = ranks[slot];
                        ranks[slot] = (xsimd::max)(held, loser);
                        loser = (xsimd::min)(held, loser);
                    }
                });
            }
            each_slot([&](index slot) WEFT_INLINE_LAMBDA {
                store_at(own.keys_ + slot * own.pitch_ + line, ranks[slot]);
                store_at(own.places_ + slot * own.pitch_ + line, places[slot]);
            });
        }
    }

    index k_;
    index pitch_;
    rank_order<Value> order_;
    key* keys_;
    key* places_;
};

template <class Value>
void rank_by_insertion(const rank_job& job, rank_order<Value> order)
{
    const line_boxes& boxes = job.boxes;
    const index elements = tuning::line_tile / job.width;
    const index depth = smaller(boxes.extent(), boxes.lines_are_innermost() ? tuning::inserted_rows : elements);
    const index run = cache_line / job.width;
    line_tiling tiling(boxes, true, elements, larger(elements / depth / run, 1) * run);
    tiling.packed = tiling.groups > 1;
    const index bytes = rank_ports::bytes_for(job, tiling) + slot_rows<Value>::bytes_for(job.k(), tiling.count());
    share_bundles(boxes, tiling, bytes, [&](byte* memory, index first_bundle, index last_bundle) {
        rank_ports ports(job, tiling, memory);
        const slot_rows<Value> slots(job.k(), tiling.count(), order, memory);
        for (index number = first_bundle; number < last_bundle; ++number)
        {
            const line_bundle bundle = tiling.bundle(boxes, number);
            const auto length_from = [&](index first) { return smaller(tiling.length, boxes.extent() - first); };
            line_tile tile{};
            for (index first = 0; first < boxes.extent(); first += tiling.length)
            {
                tile = ports.input.read(bundle, first, length_from(first));
                slots.insert(tile, bundle.count(), first, length_from(first));
            }
            const line_tile values = ports.values.begin_write(bundle, 0, job.k());
            if (slots.write(values, ports.indices.begin_write(bundle, 0, job.k()), bundle.count()))
                for (index first = 0; first < boxes.extent(); first += tiling.length)
                {
                    if (tiling.length < boxes.extent()) tile = ports.input.read(bundle, first, length_from(first));
                    slots.fetch(values, tile, bundle.count(), first, length_from(first));
                }
            ports.values.finish_write();
            ports.indices.finish_write();
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
