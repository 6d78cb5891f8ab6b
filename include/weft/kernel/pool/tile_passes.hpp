// The sweeps that take one tile of a pool from input to output. Small windows take one. Large ones are reduced an axis
// at a time, so that a k-by-k window costs 2k operations instead of k squared.
#pragma once

#include "weft/kernel/pool/job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Boxes are [planes, spatial...] or [spatial..., planes].
class tile_passes
{
public:
    static constexpr index buffers = 4;

    tile_passes(const pool_job& job, byte* memory) noexcept
        : job_(job), op_(job.op), memory_(memory), pitch_(buffer_pitch(job.shape.bytes))
    {
    }

    WEFT_NOINLINE void plan(strided out, strided x, const window_geometry& windows) noexcept
    {
        if (job_.is_across_planes())
            for (strided* box : {&out, &x}) box->axes.push_back(box->axes.take(0));
        tables_ = tap_tables(memory_ + buffers * pitch_);
        turn_ = 0;
        passes_.truncate(0);
        shares_divisors_ = job_.strategy == pool_strategy::sliding || job_.is_square();
        for (const window_axis& axis : std::span(windows.begin(), windows.size() - 1))
            shares_divisors_ = shares_divisors_ && is_inside(axis);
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
        const bool staged_out = !job_.in_place(job_.out) || job_.turns_rows();
        const auto result = [&] { return staged_out ? out.packed(next_buffer(), op_.width) : out; };
        for (std::size_t first = 0, end = 0; first < job_.swept_axes(); first = end)
        {
            end = job_.sweep_end(first);
            strided next = current;
            for (std::size_t i = first; i < end; ++i) next.axes[box_axis(i)].extent = windows[i].outputs;
            if (end < job_.swept_axes() || job_.is_square() || job_.turns_rows())
                next = next.packed(next_buffer(), op_.width);
            else if (!job_.pads_rows()) next = result();
            else
            {
                rows_.plan(next, windows.back(), op_.width, memory_ + 2 * pitch_, next_buffer(), op_.empty);
                next = rows_.elements();
            }
            plan_sweep(next, current, {&windows[first], end - first}, box_axis(first),
                       end == job_.swept_axes() ? job_.row_kernel() : nullptr);
            if (end == job_.swept_axes() && job_.strategy == pool_strategy::sliding)
                passes_.back().rows.start = -windows.back().before * op_.width;
            current = next;
        }
        if (job_.pads_rows()) plan_padded_rows(current = result(), windows.back());
        if (job_.is_square())
        {
            const strided next = result();
            plan_squares(next, std::exchange(current, next), {windows.end() - 2, 2});
        }
        if (job_.turns_rows())
        {
            for (strided* box : {&out, &current}) box->axes.insert(0, box->axes.take(box->rank() - 1));
            const strided turned = current.packed(next_buffer(), op_.width);
            turn_rows_.plan(turned, current);
            plan_sweep(current = result(), turned, {&windows.back(), 1}, 0, nullptr);
        }
        const sweep& first = passes_[0].rows;
        index rows = first.planes.extent * first.outer.outputs * first.inner.outputs;
        for (const loop<3>& level : passes_[0].outer) rows *= level.extent;
        row_share_ = x.bytes() / larger(rows, 1);
        if (op_.count != nullptr) plan_divisors(out, windows);

        result_ = staged_out ? current.origin : nullptr;
        if (!staged_out) return;
        staged_out_ = op_.from_working != nullptr ? next_buffer() : result_;
        stage_out_.plan(out, out.packed(staged_out_, out.width));
    }

    /// A vector may reach into the `readable` memory round the input. What lies `lead` from that is prefetched.
    WEFT_NOINLINE void run(byte* out, byte* x, address_range readable, index lead) noexcept
    {
        if (staged_in_ != nullptr) stage_in_.run(staged_in_, x);
        else
        {
            passes_[0].rows.readable = readable;
            passes_[0].rows.lead = lead;
            passes_[0].rows.prefetched = lead != 0 ? row_share_ : 0;
        }
        if (op_.to_working != nullptr) op_.to_working(passes_[0].from, staged_in_, input_count_);
        for (const pass& step : passes_)
        {
            const bool is_last = &step == &passes_.back();
            if (is_last && job_.pads_rows()) rows_.prepare();
            if (is_last && job_.turns_rows()) turn_rows_.run(step.from, (&step - 1)->to);
            byte* const to = is_last && result_ == nullptr ? out : step.to;
            const bool is_buffered = staged_in_ != nullptr || &step != passes_.begin();
            byte* const from = is_buffered ? step.from : x;

            // Spare lanes read past the end of a buffer's rows, where stale bytes could raise an exception.
            if (is_buffered) std::memset(from + step.from_bytes, 0, 2 * vector_bytes);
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
        index from_bytes;  ///< if that is a buffer
    };

    /// Stages take turns in the first two buffers. The third keeps its padding, and the fourth its divisors.
    byte* next_buffer() noexcept { return memory_ + turn_++ % 2 * pitch_; }
    byte* divisors() const noexcept { return memory_ + 3 * pitch_; }

    std::size_t box_axis(std::size_t spatial) const noexcept { return spatial + (job_.is_across_planes() ? 0 : 1); }

    /// A pass whose sweep takes the boxes' axes from `first` to before `end`, and with `slides` their last one too.
    WEFT_NOINLINE pass& add_pass(const strided& to, const strided& from, std::size_t first, std::size_t end,
                                 bool slides) noexcept
    {
        passes_.truncate(passes_.size() + 1);
        pass& step = passes_.back();
        strided boxes[] = {to, from, to.packed(divisors(), op_.width)};
        for (std::size_t axis = 0; slides && shares_divisors_ && axis + 1 < to.rank(); ++axis)
            boxes[2].axes[axis].stride = 0;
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
        step.from_bytes = from.axes[0].extent * from.axes[0].stride;
        return step;
    }

    /// Reduces one or two axes of the boxes, from `axis` on, and with a `row_kernel` their last one too.
    WEFT_NOINLINE void plan_sweep(const strided& to, const strided& from, std::span<const window_axis> windows,
                                  std::size_t axis, sweep_kernel row_kernel) noexcept
    {
        pass& step = add_pass(to, from, axis, axis + windows.size(), row_kernel != nullptr);
        step.kernel = row_kernel != nullptr ? row_kernel : op_.sliding({1, 1});
        if (row_kernel == nullptr && windows.size() == 1 && pool_job::runs(windows[0])
            && step.rows.bytes >= vector_bytes)
        {
            step.kernel = op_.running;
            return follow_rows(step.rows, from.axes[axis], windows[0]);
        }

        const auto stride_of = [&](std::size_t i) { return from.axes[axis + i].stride; };
        const auto tapped = [&](std::size_t i) {
            const index most = pool_job::most_taps(windows[i]);
            return tapped_axis{windows[i].outputs, most, most > 1 ? windows[i].dilation * stride_of(i) : 0};
        };
        const std::size_t last = windows.size() - 1;
        const auto taps_of = [&](bool is_inner, index output) {
            if (!is_inner && last == 0) return interval{0, 1};
            const std::size_t i = is_inner ? last : 0;
            const auto [tap, count] = windows[i].taps_of(output);
            return interval{count > 0 ? windows[i].position(output, tap) * stride_of(i) : 0, count};
        };
        tables_.fill(step.rows, last > 0 ? tapped(0) : tapped_axis{}, tapped(last), taps_of);
    }

    /// For the kernels that need no table.
    static void follow_rows(sweep& rows, dimension input, const window_axis& window) noexcept
    {
        rows.inner.outputs = window.outputs;
        rows.rows = input;
        rows.first_row = -window.before;
        rows.window = window.kernel;
    }

    void plan_squares(const strided& to, const strided& from, std::span<const window_axis> windows) noexcept
    {
        const std::size_t axis = to.rank() - 2;
        pass& step = add_pass(to, from, axis, axis + 1, true);
        step.kernel = op_.square({windows[1].kernel, windows[1].stride});
        follow_rows(step.rows, from.axes[axis], windows[0]);
        step.rows.start = -windows[1].before * op_.width;
    }

    /// `out` has its axes in the order of the last pass.
    WEFT_NOINLINE void plan_divisors(strided out, window_geometry windows) const noexcept
    {
        for (std::size_t axis = 0; shares_divisors_ && axis + 1 < out.rank(); ++axis) out.axes[axis].extent = 1;
        if (job_.turns_rows()) windows.insert(0, windows.take(windows.size() - 1));
        const std::size_t plane_axis = job_.is_across_planes() ? windows.size() : job_.turns_rows() ? 1 : 0;
        op_.count(out.packed(divisors(), op_.width), windows, plane_axis, op_.counts_padding);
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
        step.kernel = op_.sliding({piece, stride});
        step.rows.input_bytes = round_up(stride * step.rows.bytes + (piece - 1) * op_.width, vector_bytes);
        auto* const taps = tables_.take<tap_range>(2);
        taps[0] = {0, 1, nullptr};
        taps[1] = {0, pieces, offsets};
        step.rows.outer = {1, 0, 0, taps};
        step.rows.inner = {1, 0, 0, taps + 1};
    }

    const pool_job& job_;
    const pool_kernels& op_;
    byte* memory_;
    index pitch_;
    tap_tables tables_{nullptr};
    index turn_ = 0;
    bool shares_divisors_ = false;  ///< one row of them serves all

    byte* staged_in_ = nullptr;  ///< null if the input is read in place
    byte* result_ = nullptr;     ///< null if the output is written in place
    byte* staged_out_ = nullptr;
    index row_share_ = 0;  ///< the bytes of input for each row of the first pass
    index input_count_ = 0;
    index output_count_ = 0;
    copy_plan stage_in_;
    copy_plan stage_out_;
    copy_plan turn_rows_;
    fixed_list<pass, max_tiled_axes> passes_;
    padded_rows rows_;
};
}  // namespace weft::kernel::inline WEFT_ISA
