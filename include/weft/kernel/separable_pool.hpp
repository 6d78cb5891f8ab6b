// Max and average pooling, in as few sweeps as pay. Small windows take one. Large ones are reduced an axis at a time,
// so that a k-by-k window costs 2k operations instead of k squared.
//
// Vectors run along the rows of a plane when those are long enough. Otherwise, and for channels-last data, they run
// across planes, where every stride and border costs the same.
#pragma once

#include "weft/kernel/pool_tile.hpp"
#include "weft/kernel/square_loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that depends on the element type. Pools are reduced in a working type, which may be another.
struct reduction
{
    index width;        ///< of the working type
    const void* empty;  ///< the result of a window without elements. Padding holds it, in the working type too.
    sweep_kernel (*kernel_for)(slide);
    sweep_kernel (*square_kernel_for)(slide);
    converter to_working = nullptr;
    converter from_working = nullptr;

    // For averages: `count` fills a packed box with each window's divisor, given the axis that holds the planes.
    void (*count)(const strided& divisors, const window_geometry&, std::size_t plane_axis, bool with_padding) = nullptr;

    bool counts_padding = false;
};

struct separable_job
{
    static constexpr index max_series = 21;
    strided out;
    strided x;
    window_geometry windows;
    const reduction& op;
    bool across_planes = false;
    sweep_kernel slider = nullptr;  ///< what slides the last axis's window in registers, if anything can
    bool is_square = false;         ///< the last two axes are left to the kernels for square windows
    tile_shape shape{};

    /// Whether a box can be read or written in place: vectors need it contiguous, and in the working type.
    bool in_place(const strided& box) const noexcept
    {
        const dimension& inner = across_planes ? box.axes[1] : box.axes.back();
        return op.to_working == nullptr && (inner.stride == box.width || inner.extent == 1);
    }

    /// How many of the spatial axes are reduced by joining rows from a table of taps.
    std::size_t swept_axes() const noexcept { return windows.size() - (across_planes ? 0 : is_square ? 2 : 1); }

    bool pads_rows() const noexcept { return !across_planes && !is_square && slider == nullptr; }

    /// Where the sweep that begins with `axis` ends. It takes the next axis too unless that would repeat much work.
    std::size_t sweep_end(std::size_t axis) const noexcept
    {
        if (axis + 1 == swept_axes()) return axis + 1;
        const window_axis& next = windows[axis + 1];
        const index limit = next.kernel <= next.stride || next.outputs == 1 ? 64 : 9;
        return axis + (windows[axis].kernel <= limit / next.kernel ? 2 : 1);
    }

    /// The largest of one plane's stages, for a tile of these extents.
    double plane_bytes(const extent_list& tile) const noexcept
    {
        const auto stage_bytes = [&](std::size_t done) {
            auto bytes = static_cast<double>(op.width);
            for (std::size_t i = 0; i < windows.size(); ++i)
            {
                const auto extent = static_cast<double>(windows[i].extent);
                const double reach = covered(windows[i], tile[i]);
                if (i < done) bytes *= static_cast<double>(tile[i]);
                else if (done == swept_axes() && !is_square)
                    bytes *= sliding_rows::row_elements(windows[i], tile[i], op.width);
                else bytes *= reach < extent ? reach : extent;
            }
            return bytes;
        };
        double most = stage_bytes(windows.size());
        for (std::size_t done = 0;; done = sweep_end(done))
        {
            const bool is_kept = done == 0
                                     ? !in_place(x) || (is_square && done == swept_axes() && windows.back().kernel > 5)
                                     : done < swept_axes() || slider == nullptr;
            if (is_kept && stage_bytes(done) > most) most = stage_bytes(done);
            if (done == swept_axes()) return most;
        }
    }

    /// Whether tiles with at least `planes` planes fit in the buffers.
    bool fit(bool across, index planes)
    {
        across_planes = across;
        const auto slack = [this](std::size_t axis, index outputs) {
            // Rows should stay many vectors long. The first axis is reduced from the input itself, so its halo is free.
            if (axis == 0 && in_place(x) && swept_axes() > 0 && windows.size() > 1) return 1e9;
            const double ratio = halo_ratio(windows[axis], outputs);
            const double vectors = static_cast<double>(outputs) * static_cast<double>(op.width) / vector_bytes;
            return axis + 1 == windows.size() && !across_planes && vectors / 8 < ratio ? vectors / 8 : ratio;
        };
        shape = fit_tile(out, planes, 14 << 10, [this](const extent_list& tile) { return plane_bytes(tile); }, slack);
        return shape.bytes <= largest_buffer;
    }

    /// Last axes that one window covers exactly, as in a global pool, make one long row if their memory does.
    void join_whole_axes() noexcept
    {
        const auto is_whole = [](const window_axis& axis) {
            return axis.outputs == 1 && axis.kernel == axis.extent && axis.dilation == 1 && axis.before == 0;
        };
        while (windows.size() > 1 && is_whole(windows.back()) && is_whole(windows[windows.size() - 2])
               && x.is_packed(x.rank() - 2))
        {
            const index length = windows.back().extent * windows[windows.size() - 2].extent;
            windows.truncate(windows.size() - 1);
            windows.back() = {length, length, 1, 1, 0, 0, 1};
            x.axes.take(x.rank() - 1);
            x.axes.back() = {length, x.width};
            out.axes.take(out.rank() - 1);
        }
    }

    /// Whether the window suits those kernels. A large maximum does too, as a series of small ones.
    bool suits_squares() const noexcept
    {
        if (windows.size() < 2 || (windows.size() > 2 && windows.back().stride > 1)) return false;
        const window_axis& last = windows.back();
        const bool as_series =
            last.kernel > 5 && last.kernel <= max_series && last.kernel % 2 == 1 && op.count == nullptr;
        for (const window_axis& axis : {windows[windows.size() - 2], last})
            if (axis.kernel != last.kernel || axis.stride != last.stride || axis.dilation != 1 || axis.outputs == 1
                || (as_series && larger(axis.before, axis.after) > axis.kernel / 2))
                return false;

        // Long rows repay the table of taps, and are better read one after the other.
        if (last.kernel <= 3 && last.extent > 16 * cache_line / op.width) return false;
        return op.square_kernel_for({as_series ? 5 : last.kernel, last.stride}) != nullptr;
    }

    /// Chooses the direction of the vectors and the shape of the tiles.
    bool fit()
    {
        join_whole_axes();
        const window_axis last = windows.back();
        const bool whole_row = last.outputs == 1 && last.kernel > 4;
        const slide window =
            whole_row ? slide{0, 0} : slide{last.kernel, last.outputs == 1 ? last.kernel : last.stride};
        const sweep_kernel in_registers = last.dilation == 1 ? op.kernel_for(window) : nullptr;

        const index planes = x.axes[1].extent;
        const index lanes = vector_bytes / op.width;
        const bool interleaved = planes > 1 && magnitude(x.axes[1].stride) == x.width;
        const bool squares = suits_squares();
        const bool short_rows = squares ? 4 * last.outputs < lanes
                                : in_registers != nullptr
                                    ? (whole_row ? last.extent : 2 * last.outputs) < lanes
                                    : 4 * last.outputs < 3 * lanes || (last.stride > 2 && last.outputs < 2 * lanes);
        if (interleaved && 2 * planes >= lanes && fit(true, smaller(planes, 256 / op.width))) return true;
        if (short_rows && 2 * planes >= lanes && fit(true, smaller(planes, lanes))) return true;
        is_square = squares;
        slider = squares ? nullptr : in_registers;
        if (windows.size() == 1)  // a sweep needs an axis with rows along it
        {
            windows.insert(0, {1, 1, 1, 1, 0, 0, 1});
            x.axes.insert(2, {1, 0});
            out.axes.insert(2, {1, 0});
        }
        return (interleaved && planes < lanes && fit(false, planes)) || fit(false, 1);
    }

    index table_bytes() const noexcept
    {
        index bytes = !pads_rows() ? 0 : tap_tables::bytes_for({}, {1, windows.back().kernel});
        const auto axis = [this](std::size_t i) { return tapped_axis{shape.extents[i], most_taps(windows[i])}; };
        for (std::size_t first = 0, end = 0; first < swept_axes(); first = end)
        {
            end = sweep_end(first);
            bytes += tap_tables::bytes_for(end > first + 1 ? axis(first) : tapped_axis{}, axis(end - 1));
        }
        return bytes;
    }

    static index most_taps(const window_axis& axis) noexcept
    {
        return smaller(axis.kernel, ceil_div(axis.extent, axis.dilation));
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
        tables_ = tap_tables(memory_ + buffers * pitch_);
        turn_ = 0;
        passes_.truncate(0);
        input_count_ = x.count();
        output_count_ = out.count();

        strided current = x;
        staged_in_ = nullptr;
        if (!job_.in_place(job_.x))
        {
            staged_in_ = next_buffer();
            stage_in_.plan(x.packed(staged_in_, x.width), x);
            current = x.packed(op_.to_working != nullptr ? next_buffer() : staged_in_, op_.width);
        }
        const bool staged_out = !job_.in_place(job_.out);
        const auto result = [&] { return staged_out ? out.packed(next_buffer(), op_.width) : out; };
        for (std::size_t first = 0, end = 0; first < job_.swept_axes(); first = end)
        {
            end = job_.sweep_end(first);
            strided next = current;
            for (std::size_t i = first; i < end; ++i) next.axes[box_axis(i)].extent = windows[i].outputs;
            if (end < job_.swept_axes() || job_.is_square) next = next.packed(next_buffer(), op_.width);
            else if (!job_.pads_rows()) next = result();
            else
            {
                rows_.plan(next, windows.back(), op_.width, memory_ + 2 * pitch_, next_buffer(), op_.empty);
                next = rows_.elements();
            }
            plan_sweep(next, current, windows, first, end);
            current = next;
        }
        if (job_.pads_rows()) plan_padded_rows(current = result(), windows.back());
        if (job_.is_square)
        {
            std::array last_two{windows[windows.size() - 2], windows.back()};
            while (last_two[0].kernel > 5) current = plan_first_of_series(current, last_two);
            const strided next = result();
            plan_squares(next, std::exchange(current, next), last_two);
        }
        if (staged_in_ == nullptr) passes_[0].rows.readable = readable_around(job_.x);
        if (op_.count != nullptr)
            op_.count(out.packed(divisors(), op_.width), windows, job_.across_planes ? windows.size() : 0,
                      op_.counts_padding);

        result_ = staged_out ? current.origin : nullptr;
        if (!staged_out) return;
        staged_out_ = op_.from_working != nullptr ? next_buffer() : result_;
        stage_out_.plan(out, out.packed(staged_out_, out.width));
    }

    [[gnu::noinline]] void run(byte* out, byte* x) const noexcept
    {
        if (staged_in_ != nullptr) stage_in_.run(staged_in_, x);
        if (op_.to_working != nullptr) op_.to_working(passes_[0].from, staged_in_, input_count_);
        for (const pass& step : passes_)
        {
            const bool is_last = &step == &passes_.back();
            if (is_last && job_.pads_rows()) rows_.prepare();
            byte* const to = is_last && result_ == nullptr ? out : step.to;
            byte* const from = staged_in_ == nullptr && &step == passes_.begin() ? x : step.from;
            walk(step.outer, {to, from, divisors()}, [&](std::array<byte*, 3> at) {
                step.kernel(step.rows, at[0], at[1], is_last && op_.count != nullptr ? at[2] : nullptr);
            });
        }
        if (result_ == nullptr) return;
        if (op_.from_working != nullptr) op_.from_working(staged_out_, result_, output_count_);
        stage_out_.run(out, staged_out_);
    }

private:
    struct pass
    {
        sweep_kernel kernel;
        sweep rows;
        nest<3> outer;
        byte* to;
        byte* from;
    };

    /// Stages take turns in the first two buffers. The third keeps its padding, and the fourth its divisors.
    byte* next_buffer() noexcept { return memory_ + turn_++ % 2 * pitch_; }
    byte* divisors() const noexcept { return memory_ + 3 * pitch_; }

    std::size_t box_axis(std::size_t spatial) const noexcept { return spatial + (job_.across_planes ? 0 : 1); }

    /// A pass whose sweep takes the boxes' axes from `first` to before `end`, and with `slides` their last one too.
    pass& add_pass(const strided& to, const strided& from, std::size_t first, std::size_t end, bool slides) noexcept
    {
        passes_.truncate(passes_.size() + 1);
        pass& step = passes_.back();
        std::array boxes{to, from, to.packed(divisors(), op_.width)};
        const auto swept = [&](std::size_t axis, bool is_there) {
            return is_there ? swept_axis{0, to.axes[axis].stride, boxes[2].axes[axis].stride, nullptr} : swept_axis{};
        };
        const auto memory = reinterpret_cast<std::uintptr_t>(memory_);
        step.rows = {.planes = {},
                     .outer = swept(first, end > first + 1),
                     .inner = swept(end - 1, end > first),
                     .bytes = to.axes.back().extent * op_.width,
                     .input_bytes = from.axes.back().extent * op_.width,
                     .start = 0,
                     .readable = {memory, memory + static_cast<std::uintptr_t>(buffers * pitch_)}};
        for (strided& box : boxes)
        {
            if (slides) box.axes.truncate(box.rank() - 1);
            for (std::size_t axis = first; axis < end; ++axis) box.axes.take(first);
        }
        fuse_axes(boxes);
        step.outer = loops_of(boxes);
        if (!slides)
        {
            const index width = op_.width;
            const bool has_runs = !step.outer.empty() && step.outer.back().step == std::array{width, width, width};
            step.rows.bytes = step.rows.input_bytes = width * (has_runs ? take_inner(step.outer).extent : 1);
        }
        step.rows.planes = take_inner(step.outer);
        step.to = to.origin;
        step.from = from.origin;
        return step;
    }

    void plan_sweep(const strided& to, const strided& from, const window_geometry& windows, std::size_t first,
                    std::size_t end) noexcept
    {
        const bool slides = end == job_.swept_axes() && job_.slider != nullptr;
        pass& step = add_pass(to, from, box_axis(first), box_axis(end), slides);
        step.kernel = slides ? job_.slider : op_.kernel_for({1, 1});
        if (slides && job_.slider != op_.kernel_for({0, 0})) step.rows.start = -windows.back().before * op_.width;

        const auto stride_of = [&](std::size_t i) { return from.axes[box_axis(i)].stride; };
        const auto axis = [&](std::size_t i) {
            const index most = separable_job::most_taps(windows[i]);
            return tapped_axis{windows[i].outputs, most, most > 1 ? windows[i].dilation * stride_of(i) : 0};
        };
        const bool has_outer = end > first + 1;
        const auto taps_of = [&](bool is_inner, index output) {
            if (!is_inner && !has_outer) return interval{0, 1};
            const std::size_t i = is_inner ? end - 1 : first;
            const auto [tap, count] = windows[i].taps_of(output);
            return interval{count > 0 ? windows[i].position(output, tap) * stride_of(i) : 0, count};
        };
        tables_.fill(step.rows, has_outer ? axis(first) : tapped_axis{}, axis(end - 1), taps_of);
    }

    void plan_squares(const strided& to, const strided& from, const std::array<window_axis, 2>& windows) noexcept
    {
        const std::size_t axis = to.rank() - 2;
        pass& step = add_pass(to, from, axis, axis + 1, true);
        step.kernel = op_.square_kernel_for({windows[1].kernel, windows[1].stride});
        step.rows.inner.outputs = windows[0].outputs;
        step.rows.rows = from.axes[axis];
        step.rows.first_row = -windows[0].before;
        step.rows.start = -windows[1].before * op_.width;
    }

    /// Takes a 5-by-5 maximum out of `windows`, and returns where its results are.
    strided plan_first_of_series(const strided& from, std::array<window_axis, 2>& windows) noexcept
    {
        std::array<window_axis, 2> small{};
        strided to = from;
        for (std::size_t i = 0; i < 2; ++i)
        {
            window_axis& rest = windows[i];
            const index before = smaller(rest.before, 2);
            const index after = smaller(rest.after, 2);
            const index extent = rest.extent + before + after - 4;
            small[i] = {rest.extent, 5, 1, 1, before, after, extent};
            rest = {extent, rest.kernel - 4, 1, 1, rest.before - before, rest.after - after, rest.outputs};
            to.axes[to.rank() - 2 + i].extent = extent;
        }
        to = to.packed(next_buffer(), op_.width);
        plan_squares(to, from, small);
        return to;
    }

    /// Any other window is made of short ones, at offsets along padded rows. For a maximum they may overlap.
    void plan_padded_rows(const strided& to, const window_axis& window) noexcept
    {
        const index stride = rows_.reads_every_second() ? 2 : 1;
        index piece = window.dilation > 1 || window.stride > 2 ? 1 : stride == 2 ? 2 : 3;
        if (piece > window.kernel || (op_.count != nullptr && window.kernel % piece != 0)) piece = 1;
        const index pieces = ceil_div(window.kernel, piece);
        auto* const offsets = tables_.take<index>(pieces);
        for (index i = 0; i < pieces; ++i) offsets[i] = rows_.tap_offset(smaller(i * piece, window.kernel - piece));

        pass& step = add_pass(to, rows_.source(), 1, 1, true);
        step.kernel = op_.kernel_for({piece, stride});
        step.rows.input_bytes = round_up(stride * step.rows.bytes + (piece - 1) * op_.width, vector_bytes);
        auto* const taps = tables_.take<tap_range>(2);
        taps[0] = {0, 1, nullptr};
        taps[1] = {0, pieces, offsets};
        step.rows.outer = {1, 0, 0, taps};
        step.rows.inner = {1, 0, 0, taps + 1};
    }

    const separable_job& job_;
    const reduction& op_;
    byte* memory_;
    index pitch_;
    tap_tables tables_{nullptr};
    index turn_ = 0;

    byte* staged_in_ = nullptr;  ///< null if the input is read in place
    byte* result_ = nullptr;     ///< null if the output is written in place
    byte* staged_out_ = nullptr;
    index input_count_ = 0;
    index output_count_ = 0;
    copy_plan stage_in_;
    copy_plan stage_out_;
    fixed_list<pass, max_tiled_axes + separable_job::max_series / 4> passes_;
    sliding_rows rows_;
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
