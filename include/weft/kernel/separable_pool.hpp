// Max and average pooling, one axis at a time: a k-by-k window costs 2k operations instead of k squared.
//
// Vectors run along the rows of a plane when those are long enough. Otherwise, and for channels-last data, they run
// across planes, where every stride and border costs the same.
#pragma once

#include "weft/kernel/pool_tile.hpp"
#include "weft/kernel/reduce_loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that depends on the element type. Pools are reduced in a working type, which may be another.
struct reduction
{
    index width;  ///< of the working type
    const void* identity;
    const void* empty;  ///< the result of a window without elements, in the element type
    void (*across)(const across_runs&, byte* to, const byte* from);
    void (*along)(const along_rows&, byte* to, const byte* from);
    converter to_working = nullptr;
    converter from_working = nullptr;

    // For averages: `count` fills a packed box with each window's divisor, given the axis that holds the planes.
    void (*count)(const strided& divisors, const window_geometry&, std::size_t plane_axis, bool with_padding) = nullptr;
    void (*divide)(byte* sums, const byte* divisors, index count) = nullptr;
    bool counts_padding = false;
};

struct separable_job
{
    strided out;
    strided x;
    window_geometry windows;
    const reduction& op;
    bool across_planes = false;
    tile_shape shape{};

    /// Whether a box can be read or written in place: vectors need it contiguous, and in the working type.
    bool in_place(const strided& box) const noexcept
    {
        const dimension& inner = across_planes ? box.axes[1] : box.axes.back();
        return op.to_working == nullptr && (inner.stride == box.width || inner.extent == 1);
    }

    /// The largest of one plane's stages, for a tile of these extents.
    double plane_bytes(const extent_list& tile) const noexcept
    {
        const std::size_t rank = windows.size();
        double most = 0;
        for (std::size_t done = in_place(x) ? 1 : 0; done <= rank; ++done)
        {
            auto bytes = static_cast<double>(op.width);
            for (std::size_t i = 0; i < rank; ++i)
            {
                const auto extent = static_cast<double>(windows[i].extent);
                const double reach = covered(windows[i], tile[i]);
                if (i < done) bytes *= static_cast<double>(tile[i]);
                else if (!across_planes && done + 1 == rank)
                    bytes *= sliding_rows::row_elements(windows[i], tile[i], op.width);
                else bytes *= reach < extent ? reach : extent;
            }
            most = bytes > most ? bytes : most;
        }
        return most;
    }

    /// Whether tiles with at least `planes` planes fit in the buffers.
    bool fit(bool across, index planes)
    {
        across_planes = across;
        const auto slack = [this](std::size_t axis, index outputs) {
            // Rows should stay many vectors long. The first axis is reduced from the input itself, so its halo is free.
            if (axis == 0 && in_place(x) && windows.size() > 1) return 1e9;
            const double ratio = halo_ratio(windows[axis], outputs);
            const double vectors = static_cast<double>(outputs) * static_cast<double>(op.width) / vector_bytes;
            return axis + 1 == windows.size() && !across_planes && vectors / 8 < ratio ? vectors / 8 : ratio;
        };
        shape = fit_tile(out, planes, 14 << 10, [this](const extent_list& tile) { return plane_bytes(tile); }, slack);
        return shape.bytes <= largest_buffer;
    }

    /// Chooses the direction of the vectors and the shape of the tiles.
    bool fit()
    {
        const index planes = x.axes[1].extent;
        const index lanes = vector_bytes / op.width;
        const bool interleaved = planes > 1 && magnitude(x.axes[1].stride) == x.width;
        const bool short_rows =
            4 * windows.back().outputs < 3 * lanes || (windows.back().stride > 2 && windows.back().outputs < 2 * lanes);
        if (interleaved && 2 * planes >= lanes && fit(true, smaller(planes, 256 / op.width))) return true;
        if (short_rows && 2 * planes >= lanes && fit(true, smaller(planes, lanes))) return true;
        if (windows.size() == 1)  // rows are padded by the pass before theirs, so there must be one
        {
            windows.insert(0, {1, 1, 1, 1, 0, 0, 1});
            x.axes.insert(2, {1, 0});
            out.axes.insert(2, {1, 0});
        }
        return (interleaved && planes < lanes && fit(false, planes)) || fit(false, 1);
    }

    index table_bytes() const noexcept
    {
        index entries = across_planes ? 0 : windows.back().kernel;
        for (const index extent : shape.extents) entries += extent;
        return entries * width_of<interval>;
    }
};

/// The steps that take one tile from input to output. Boxes are [planes, spatial...] or [spatial..., planes].
class separable_plan
{
public:
    static constexpr index buffers = 4;

    separable_plan(const separable_job& job, byte* memory) noexcept
        : job_(job), op_(job.op), memory_(memory), pitch_(buffer_pitch(job.shape.bytes))
    {
    }

    [[gnu::noinline]] void plan(strided out, strided x, const window_geometry& windows) noexcept
    {
        if (job_.across_planes)
            for (strided* box : {&out, &x}) box->axes.push_back(box->axes.take(0));
        const std::size_t first_axis = job_.across_planes ? 0 : 1;
        tables_ = memory_ + buffers * pitch_;
        turn_ = 0;
        passes_.truncate(0);

        strided current = x;
        staged_in_ = nullptr;
        if (!job_.in_place(job_.x))
        {
            staged_in_ = next_buffer();
            stage_in_.plan(x.packed(staged_in_, x.width), x);
            current = x.packed(op_.to_working != nullptr ? next_buffer() : staged_in_, op_.width);
        }
        input_count_ = x.count();
        output_count_ = out.count();
        const bool staged_out = !job_.in_place(job_.out) || op_.divide != nullptr;
        const auto result = [&] { return staged_out ? out.packed(next_buffer(), op_.width) : out; };
        for (std::size_t i = 0; i + first_axis < windows.size(); ++i)
        {
            strided next = current;
            next.axes[first_axis + i].extent = windows[i].outputs;
            if (i + 1 == windows.size()) next = result();
            else if (job_.across_planes || i + 2 < windows.size()) next = next.packed(next_buffer(), op_.width);
            else
            {
                rows_.plan(next, windows.back(), op_.width, memory_ + 2 * pitch_, next_buffer(), op_.identity);
                next = rows_.elements();
            }
            plan_across(next, current, first_axis + i, windows[i]);
            current = next;
        }
        if (!job_.across_planes) plan_along(current = result(), windows.back());

        result_ = staged_out ? current.origin : nullptr;
        if (!staged_out) return;
        if (op_.divide != nullptr)
            op_.count(out.packed(memory_ + 3 * pitch_, op_.width), windows, job_.across_planes ? windows.size() : 0,
                      op_.counts_padding);
        staged_out_ = op_.from_working != nullptr ? next_buffer() : result_;
        stage_out_.plan(out, out.packed(staged_out_, out.width));
    }

    [[gnu::noinline]] void run(byte* out, byte* x) const noexcept
    {
        if (staged_in_ != nullptr) stage_in_.run(staged_in_, x);
        if (op_.to_working != nullptr) op_.to_working(passes_[0].from, staged_in_, input_count_);
        byte* const result = result_ != nullptr ? result_ : out;
        for (const pass& step : passes_)
        {
            byte* const to = job_.across_planes && &step == &passes_.back() ? result : step.to;
            byte* const from = staged_in_ == nullptr && &step == passes_.begin() ? x : step.from;
            walk(step.outer, {to, from}, [&](std::array<byte*, 2> at) { op_.across(step.runs, at[0], at[1]); });
        }
        if (!job_.across_planes)
        {
            rows_.prepare();
            walk(row_loops_, {result, rows_.source().origin},
                 [&](std::array<byte*, 2> at) { op_.along(along_, at[0], at[1]); });
        }
        if (result_ == nullptr) return;
        if (op_.divide != nullptr) op_.divide(result_, memory_ + 3 * pitch_, output_count_);
        if (op_.from_working != nullptr) op_.from_working(staged_out_, result_, output_count_);
        stage_out_.run(out, staged_out_);
    }

private:
    struct pass
    {
        across_runs runs;
        nest<2> outer;
        byte* to;
        byte* from;
    };

    /// Stages take turns in the first two buffers. The third keeps its padding, and the fourth its divisors.
    byte* next_buffer() noexcept { return memory_ + turn_++ % 2 * pitch_; }

    template <class Entry>
    Entry* next_table(index entries) noexcept
    {
        return reinterpret_cast<Entry*>(std::exchange(tables_, tables_ + entries * width_of<Entry>));
    }

    /// The loops over both boxes but for `axis`, with their order kept.
    static nest<2> loops_around(const strided& to, const strided& from, std::size_t axis) noexcept
    {
        std::array boxes{to, from};
        for (strided& box : boxes) box.axes.take(axis);
        fuse_axes(boxes);
        return loops_of(boxes[0], boxes[1]);
    }

    void plan_across(const strided& to, const strided& from, std::size_t axis, const window_axis& window) noexcept
    {
        auto* const taps = next_table<interval>(window.outputs);
        const index stride = from.axes[axis].stride;
        for (index output = 0; output < window.outputs; ++output)
        {
            const auto [first, count] = window.taps_of(output);
            taps[output] = {count > 0 ? window.position(output, first) * stride : 0, count};
        }
        passes_.truncate(passes_.size() + 1);
        pass& step = passes_.back();
        step.outer = loops_around(to, from, axis);
        const bool has_runs = !step.outer.empty() && step.outer.back().step == std::array{op_.width, op_.width};
        const index bytes = op_.width * (has_runs ? take_inner(step.outer).extent : 1);
        const index tap_step = window.dilation < window.extent ? window.dilation * stride : 0;
        step.runs = {take_inner(step.outer), window.outputs, to.axes[axis].stride, taps, tap_step, bytes};
        step.to = to.origin;
        step.from = from.origin;
    }

    void plan_along(const strided& to, const window_axis& window) noexcept
    {
        auto* const offsets = next_table<index>(window.kernel);
        for (index tap = 0; tap < window.kernel; ++tap) offsets[tap] = rows_.tap_offset(tap);
        row_loops_ = loops_around(to, rows_.source(), to.rank() - 1);
        along_ = {take_inner(row_loops_), window.outputs * op_.width, offsets, window.kernel,
                  rows_.reads_every_second()};
    }

    const separable_job& job_;
    const reduction& op_;
    byte* memory_;
    index pitch_;
    byte* tables_ = nullptr;
    index turn_ = 0;

    byte* staged_in_ = nullptr;  ///< null if the input is read in place
    byte* result_ = nullptr;     ///< null if the output is written in place
    byte* staged_out_ = nullptr;
    index input_count_ = 0;
    index output_count_ = 0;
    copy_plan stage_in_;
    copy_plan stage_out_;
    fixed_list<pass, max_tiled_axes> passes_;
    sliding_rows rows_;
    nest<2> row_loops_;
    along_rows along_{};
};

/// Pools `x` into a non-empty `out`, unless the windows do not suit tiles.
[[gnu::noinline]] inline bool pool_separably(const strided& out, const strided& x, const window_geometry& windows,
                                             const reduction& op)
{
    std::array boxes{out, x};
    join_planes(boxes);
    separable_job job{boxes[0], boxes[1], windows, op};
    if (windows.size() > max_tiled_axes || mostly_padding(windows) || !job.fit()) return false;
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        separable_plan plan(job, memory);
        tile_geometry part;
        while (tiles.next())
        {
            const plane_tile& tile = tiles.tile();
            const bool differs = part.move_to(tile, job.windows);
            if (part.reads_nothing)
            {
                copy_here(tile.of(job.out), tile.of(job.out).filled_with(op.empty));
                continue;
            }
            if (differs) plan.plan(tile.of(job.out), part.input.of(job.x), part.windows);
            plan.run(tile.origin_in(job.out), part.input.origin_in(job.x));
        }
    };
    const index memory = separable_plan::buffers * buffer_pitch(job.shape.bytes) + job.table_bytes();
    share_tiles(job.out, job.shape, larger(x.bytes(), out.bytes()), memory, work);
    return true;
}
}  // namespace weft::kernel::inline WEFT_ISA
