// Max pooling that also says where each maximum is. Taps are visited in row-major order, so that ties go to the first.
#pragma once

#include "weft/kernel/pool_tile.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A tap: its byte offset in the padded tile, and its index less that of the window's first tap.
struct indexed_tap
{
    index offset;
    index label;
};

/// Output rows are `bytes` long, a whole number of vectors. Their labels lie `labels` bytes after their values.
struct argmax_rows
{
    loop<2> rows;
    index bytes;
    index labels;
    std::span<const indexed_tap> taps;
    const void* lowest;  ///< what the padding holds
    bool every_second;
};

template <class T>
struct argmax_loops
{
    using values = batch<T>;
    using label = std::make_signed_t<unsigned_of<width_of<T>>>;

    /// A window in which nothing beats the padding gets label -1.
    template <index Stride>
    static void slide(const argmax_rows& given, byte* to, const byte* from) noexcept
    {
        const argmax_rows pass = given;
        const values lowest(load<T>(pass.lowest));
        for (index row = 0; row < pass.rows.extent; ++row)
            for (index at = 0; at < pass.bytes; at += vector_bytes)
            {
                const byte* const source = from + row * pass.rows.step[1] + Stride * at;
                values best = lowest;
                values where = xsimd::bitwise_cast<T>(batch<label>(-1));
                for (const indexed_tap& tap : pass.taps)
                {
                    auto value = load<values>(source + tap.offset);
                    if constexpr (Stride == 2)
                        value = unzip<width_of<T>, 0>(value, load<values>(source + tap.offset + vector_bytes));
                    auto stays = value <= best;
                    if constexpr (std::is_floating_point_v<T>) stays = stays | xsimd::isnan(best);
                    best = xsimd::select(stays, best, value);
                    where = xsimd::select(stays, where,
                                          xsimd::bitwise_cast<T>(batch<label>(static_cast<label>(tap.label))));
                }
                store_at(to + row * pass.rows.step[0] + at, best);
                store_at(to + row * pass.rows.step[0] + at + pass.labels, where);
            }
    }

    static void run(const argmax_rows& pass, byte* to, const byte* from) noexcept
    {
        (pass.every_second ? slide<2> : slide<1>)(pass, to, from);
    }

    /// `starts` has the index of each window's first tap, and `firsts` that of its first element, or a negative number.
    static void resolve(index* indices, const byte* labels, const index* starts, const index* firsts, index base,
                        index count) noexcept
    {
        const auto* const found = reinterpret_cast<const label*>(labels);
        generate<lanes_of<label>>(indices, count, [=](index i) {
            const index hit = base + starts[i] + found[i];
            const index first = firsts[i];
            return found[i] >= 0 ? hit : first >= 0 ? base + first : -1;
        });
    }
};

/// All that depends on the element type. Types under four bytes are compared as floats, to have room for the labels.
struct argmax_reduction
{
    index width;  ///< of the working type
    const void* lowest;
    const void* empty;  ///< the same in the element type
    void (*run)(const argmax_rows&, byte* to, const byte* from);
    void (*resolve)(index*, const byte*, const index*, const index*, index, index);
    converter to_working;
    converter from_working;
};

struct argmax_job
{
    strided values;
    strided indices;
    strided x;
    window_geometry windows;
    dims index_steps;  ///< along each axis of x
    const argmax_reduction& op;
    tile_shape shape{};
    index taps = 1;

    /// Whether labels and buffers can hold these windows.
    bool fit()
    {
        double reach = 0;
        for (std::size_t i = 0; i < windows.size(); ++i)
            reach += (covered(windows[i], windows[i].outputs) + static_cast<double>(windows[i].before))
                     * static_cast<double>(index_steps[i + 2]);
        const auto plane_bytes = [this](const extent_list& tile) {
            const index lanes = vector_bytes / op.width;
            double padded =
                sliding_rows::row_elements(windows.back(), tile.back(), op.width) * static_cast<double>(op.width);
            double found = (static_cast<double>(tile.back()) + static_cast<double>(lanes)) * sizeof(index);
            for (std::size_t i = 0; i + 1 < tile.size(); ++i)
            {
                padded *= covered(windows[i], tile[i]);
                found *= static_cast<double>(tile[i]);
            }
            return padded > found ? padded : found;
        };
        const auto slack = [this](std::size_t axis, index outputs) {
            return halo_ratio(windows[axis], outputs) / (axis + 1 == windows.size() ? 32 : 1);
        };
        const bool interleaved = magnitude(x.axes[1].stride) == x.width;
        const index planes = interleaved ? smaller(x.axes[1].extent, cache_line / op.width) : 1;
        shape = fit_tile(values, planes, 8 << 10, plane_bytes, slack);
        if (shape.bytes > largest_buffer) shape = fit_tile(values, 1, 8 << 10, plane_bytes, slack);
        if (shape.bytes > largest_buffer || reach > 0x1p55) return false;
        index last_label = 0;
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            taps *= windows[i].kernel;
            last_label += (windows[i].span() - 1) * index_steps[i + 2];
        }
        return op.width == 8 || last_label <= INT32_MAX;
    }
};

/// The steps that take one tile, [planes, spatial...], from input to values and indices.
class argmax_plan
{
public:
    enum buffer : std::uint8_t
    {
        padded,
        phases,
        best,
        labels,
        starts,
        firsts,
        found,
        tap_table
    };

    argmax_plan(const argmax_job& job, byte* memory) noexcept
        : job_(job), op_(job.op), memory_(memory), pitch_(buffer_pitch(job.shape.bytes))
    {
        // Spare lanes read past the rows and are converted with the rest, so what they find must be in range.
        if (op_.from_working != nullptr) std::memset(at(padded), 0, static_cast<std::size_t>(at(best) - at(padded)));
    }

    [[gnu::noinline]] void plan(const strided& values, const strided& indices, const strided& x,
                                const window_geometry& windows) noexcept
    {
        const std::size_t last = windows.size();
        strided shape = x;
        for (std::size_t i = 0; i + 1 < last; ++i)
            shape.axes[i + 1].extent = static_cast<index>(covered(windows[i], windows[i].outputs));
        rows_.plan(shape, windows.back(), op_.width, at(padded), at(phases), op_.lowest);
        strided elements = rows_.elements();
        strided first_taps = rows_.source();
        for (std::size_t i = 0; i + 1 < last; ++i)
        {
            elements.narrow(i + 1, windows[i].before, windows[i].extent);
            first_taps.narrow(i + 1, 0, windows[i].outputs, windows[i].stride);
        }
        elements_ = elements.origin;
        input_count_ = x.count();
        if (op_.to_working != nullptr) stage_.plan(x.packed(at(best), x.width), x);
        place_.plan(elements, op_.to_working != nullptr ? x.packed(at(labels), op_.width) : x);

        // Results are kept in rows of whole vectors, so that every later step is one flat loop.
        shape = values;
        shape.axes[last].extent = round_up(windows.back().outputs, vector_bytes / op_.width);
        output_count_ = shape.count();
        std::array boxes{shape.packed(at(best), op_.width), first_taps};
        for (strided& box : boxes) box.axes.truncate(last);
        fuse_axes(boxes);
        loops_ = loops_of(boxes[0], boxes[1]);
        pass_ = {take_inner(loops_), shape.axes[last].extent * op_.width, pitch_, plan_taps(windows),
                 op_.lowest,         rows_.reads_every_second()};
        plan_indices(shape, windows);
        const auto results = [&](buffer place, index width) {
            return shape.packed(at(place), width).part(last, 0, windows.back().outputs);
        };
        store_values_.plan(values, results(best, values.width));
        store_indices_.plan(indices, results(found, indices.width));
    }

    [[gnu::noinline]] void run(byte* values, byte* indices, byte* x, index base) const noexcept
    {
        if (op_.to_working != nullptr)
        {
            stage_.run(at(best), x);
            op_.to_working(x = at(labels), at(best), input_count_);
        }
        place_.run(elements_, x);
        rows_.prepare();
        walk(loops_, {at(best), rows_.source().origin},
             [&](std::array<byte*, 2> place) { op_.run(pass_, place[0], place[1]); });
        op_.resolve(list(found), at(labels), list(starts), list(firsts), base, output_count_);
        store_indices_.run(indices, at(found));
        if (op_.from_working != nullptr) op_.from_working(at(labels), at(best), output_count_);
        store_values_.run(values, at(op_.from_working != nullptr ? labels : best));
    }

private:
    byte* at(buffer place) const noexcept { return memory_ + place * pitch_; }
    index* list(buffer place) const noexcept { return reinterpret_cast<index*>(at(place)); }

    std::span<const indexed_tap> plan_taps(const window_geometry& windows) const noexcept
    {
        auto* const taps = reinterpret_cast<indexed_tap*>(at(tap_table));
        for (index number = 0; number < job_.taps; ++number)
        {
            taps[number] = {0, 0};
            index rest = number;
            for (std::size_t i = windows.size(); i-- > 0; rest /= windows[i].kernel)
            {
                const index tap = rest % windows[i].kernel;
                const index place = tap * windows[i].dilation;
                taps[number].offset +=
                    i + 1 == windows.size() ? rows_.tap_offset(tap) : place * rows_.source().axes[i + 1].stride;
                taps[number].label += place * job_.index_steps[i + 2];
            }
        }
        return {taps, static_cast<std::size_t>(job_.taps)};
    }

    void plan_indices(const strided& shape, const window_geometry& windows) const noexcept
    {
        for (const buffer table : {starts, firsts})
        {
            const auto term = [&](std::size_t axis, index i) {
                const index step = job_.index_steps[axis + 1];
                if (axis == 0) return i * step;
                const window_axis& window = windows[axis - 1];
                if (i >= window.outputs) return index{0};
                const interval taps = window.taps_of(i);
                if (table == starts) return window.start(i) * step;
                return taps.count > 0 ? window.position(i, taps.first) * step : -(index{1} << 59);
            };
            tabulate(shape.packed(at(table), width_of<index>), index{0}, term, [](index a, index b) { return a + b; });
        }
    }

    const argmax_job& job_;
    const argmax_reduction& op_;
    byte* memory_;
    index pitch_;
    byte* elements_ = nullptr;
    index input_count_ = 0;
    index output_count_ = 0;
    copy_plan stage_;
    copy_plan place_;
    sliding_rows rows_;
    nest<2> loops_;
    argmax_rows pass_{};
    copy_plan store_values_;
    copy_plan store_indices_;
};

/// Pools `x` into non-empty `values` and `indices`, unless the windows do not suit tiles.
[[gnu::noinline]] inline bool pool_with_labels(std::array<strided, 3> boxes, const window_geometry& windows,
                                               const dims& index_steps, const argmax_reduction& op)
{
    join_planes(boxes);
    argmax_job job{boxes[0], boxes[1], boxes[2], windows, index_steps, op};
    if (windows.size() > max_tiled_axes || job.x.count() > index{1} << 58 || mostly_padding(windows) || !job.fit())
        return false;
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        argmax_plan plan(job, memory);
        tile_geometry part;
        while (tiles.next())
        {
            const plane_tile& tile = tiles.tile();
            const bool differs = part.move_to(tile, windows);
            if (part.reads_nothing)
            {
                static constexpr index nowhere = -1;
                copy_here(tile.of(job.values), tile.of(job.values).filled_with(op.empty));
                copy_here(tile.of(job.indices), tile.of(job.indices).filled_with(&nowhere));
                continue;
            }
            if (differs) plan.plan(tile.of(job.values), tile.of(job.indices), part.input.of(job.x), part.windows);
            index base = tile.entry * index_steps[0] + tile.planes.first * index_steps[1];
            for (std::size_t i = 0; i < windows.size(); ++i) base += part.input.box[i].first * index_steps[i + 2];
            plan.run(tile.origin_in(job.values), tile.origin_in(job.indices), part.input.origin_in(job.x), base);
        }
    };
    const index memory = argmax_plan::tap_table * buffer_pitch(job.shape.bytes) + job.taps * width_of<indexed_tap>;
    share_tiles(job.values, job.shape, larger(job.x.bytes(), job.indices.bytes()), memory, work);
    return true;
}
}  // namespace weft::kernel::inline WEFT_ISA
