// Sampling an image at the places that matrices or a grid give.
#pragma once

#include "weft/infer/sample.hpp"
#include "weft/kernel/sample.hpp"
#include "weft/ops/reals.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Lists the channels of two boxes in which only those are left.
inline void list_channels(kernel::sampling& job, const strided& to, const strided& from) noexcept
{
    strided boxes[] = {from, to};
    kernel::simplify(boxes);
    job.out = boxes[1].origin;
    job.x = boxes[0].origin;
    job.channels = kernel::loops_of(boxes[1], boxes[0]);
}

template <class T>
struct warping
{
    dims input;
    dims list;  ///< the shape of the matrices
    dims extents;
    warp_options options;
    kernel::real_reader read;
    std::optional<strided> known;  ///< the matrices, if a pipeline that is about to run has them in memory

    warping(checker& check, const dims& x, const dims& matrices, kernel::real_reader reader, const warp_options& given)
        : input(x), list(matrices), extents(warped(check, x, matrices, given)), options(given), read(reader)
    {
        options.axes = check.axes("axes", given.axes, x.size());
        options.value =
            given.border == pad_mode::constant ? static_cast<double>(single_value<T>(check.op(), given.value)) : 0;
    }

    const dims& shape() const noexcept { return extents; }

    void check(checker& check, const strided& matrices) const
    {
        for (index number = 0; number < (leading() == 1 ? list[0] : 1); ++number)
        {
            const plane_map given = matrix(matrices, number);
            for (const double value : given)
                if (!is_finite(value))
                    check.fail(invalid_argument, "matrix {} holds {}, which is not finite", {number, value});
            if (!options.inverse && !inverted(given))
                check.fail(invalid_argument, "matrix {} is singular, and cannot be inverted", {number});
        }
    }

    void configure(stage& self) const
    {
        self.effort = kernel::tuning::resampling_effort;
        if (const index axis = innermost_axis(self.inputs[0].map); axis >= 0)
            self.inner_axis = axis + static_cast<index>(leading());
    }

    /// An input that is computed is then asked only for what each tile maps to.
    bool settle(const stage& self, const strided& matrices)
    {
        if (known || self.inputs[0].from->inputs.empty()) return false;
        known = matrices;
        return true;
    }

    void plan(const region& box, const place& to, box_needs& needs) const
    {
        for (index done = 0; done < (known && leading() == 1 ? box[0].count : 1); ++done)
        {
            region own = box;
            region matrices(list);
            if (leading() == 1) matrices[0] = own[0] = known ? interval{box[0].first + done, 1} : box[0];
            const region part = part_for(own);
            needs.call(own, to.part_of(box, own));
            needs.read(0, part,
                       (std::min)(4 * static_cast<double>(own.count()) / static_cast<double>(part.count()), 1.0));
            needs.read(1, matrices);
        }
    }

    void run(const region& box, strided to, strided from, const strided& matrices) const
    {
        const index count = leading() == 1 ? to.axes[0].extent : 1;
        const kernel::scratch room(kernel::room_for<plane_map>(count));
        std::byte* memory = room.data();
        auto* const maps = kernel::carve<plane_map>(memory, count);
        for (index number = 0; number < count; ++number) maps[number] = map_of(matrices, number);

        kernel::sampling job{
            nullptr,        nullptr,      {count, {leading() == 1 ? to.axes[0].stride : 0, 0}}, {}, 1, {}, options.mode,
            options.border, options.value};
        if (leading() == 1) to.axes.take(0);
        const region part = box.empty() ? region(input) : part_for(box);
        for (std::size_t i = 0; i < 2; ++i)
        {
            const std::size_t axis = at(options.axes[i]);
            job.axes[i + 1] = {input[axis], part[axis].first, std::exchange(from.axes[axis], {1, 0}),
                               box.empty() ? 0 : box[axis + leading()].first, std::exchange(to.axes[axis], {1, 0})};
        }
        list_channels(job, to, from);
        if constexpr (require_interpolable<T>()) kernel::warp<kernel::plain<T>>(job, maps);
    }

private:
    /// 1 if the result has an axis for the matrices.
    std::size_t leading() const noexcept { return list.size() - 2; }

    plane_map matrix(const strided& matrices, index number) const noexcept
    {
        plane_map given{0, 0, 0, 0, 0, 0, 0, 0, 1};
        const dimension rows = matrices.axes[leading()];
        for (index row = 0; row < rows.extent; ++row)
            read(given.data() + 3 * row, matrices.origin + number * matrices.axes[0].stride + row * rows.stride,
                 matrices.axes.back());
        return given;
    }

    /// A matrix that `check` would refuse, as in a plan's dry run, gives some map all the same.
    plane_map map_of(const strided& matrices, index number) const noexcept
    {
        const plane_map given = matrix(matrices, number);
        return options.inverse ? given : inverted(given).value_or(given);
    }

    region part_for(const region& box) const noexcept
    {
        region part(std::span<const interval>(box.begin() + leading(), input.size()));
        const std::size_t rows = at(options.axes[0]);
        const std::size_t columns = at(options.axes[1]);
        std::array<interval, 2> reach{{{0, input[rows]}, {0, input[columns]}}};
        if (known)
            reach = warped_reach(map_of(*known, leading() == 1 ? box[0].first : 0), part[rows], part[columns],
                                 {input[rows], input[columns]}, options.border);
        part[rows] = reach[0];
        part[columns] = reach[1];
        return part;
    }
};

template <class T>
struct grid_sampling
{
    dims input;
    dims extents;
    sample_options options;
    kernel::real_reader read;

    grid_sampling(checker& check, const dims& x, const dims& grid, kernel::real_reader reader, sample_options given)
        : input(x), extents(sampled_at_grid(check, x, grid, given)), options(given), read(reader)
    {
    }

    const dims& shape() const noexcept { return extents; }

    static void configure(stage& self) { self.effort = kernel::tuning::resampling_effort; }

    /// Any place may turn up in any box.
    void plan(const region& box, const place& to, box_needs& needs) const
    {
        region planes(input);
        region places = box;
        planes[0] = box[0];
        planes[1] = box[1];
        places.take(1);
        places.push_back({0, static_cast<index>(box.size()) - 2});
        needs.call(box, to);
        needs.read(0, planes, (std::min)(static_cast<double>(box.count()) / static_cast<double>(planes.count()), 1.0));
        needs.read(1, places);
    }

    void run(const region& /*box*/, strided to, strided from, const strided& grid) const
    {
        const pad_mode mirror = options.align_corners ? pad_mode::reflect : pad_mode::symmetric;
        const pad_mode borders[] = {pad_mode::constant, pad_mode::edge, mirror};
        kernel::sampling job{
            nullptr, nullptr,      {to.axes[0].extent, {to.axes[0].stride, from.axes[0].stride}}, {}, 5 - to.rank(),
            {},      options.mode, borders[static_cast<std::size_t>(options.padding_mode)],       0};
        for (std::size_t axis = 2; axis < to.rank(); ++axis)
            job.axes[job.first_axis + axis - 2] = {input[axis], 0, from.axes[axis], 0, to.axes[axis]};
        for (strided* box : {&to, &from}) box->axes = {box->axes[1]};
        list_channels(job, to, from);
        if constexpr (require_interpolable<T>())
            kernel::grid_sample<kernel::plain<T>>(job, grid, read, options.align_corners);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// An affine or a perspective warp, as OpenCV's. A matrix of [2, 3] or [3, 3] takes an input pixel's `(x, y, 1)` to the
/// result. `K` matrices give `K` results, on a new first axis.
///
///     weft::warp(frame, matrices, {.sizes = {112, 112}, .axes = {0, 1}})
template <tensor X, tensor Matrices>
[[nodiscard]] auto warp(X&& x, Matrices&& matrices, const warp_options& options)
{
    return detail::apply<detail::warping<detail::element_of<X>>>(
        "warp", detail::to_result, std::forward<X>(x), std::forward<Matrices>(matrices))(detail::reader_of<Matrices>(),
                                                                                         options);
}

template <tensor Out, tensor X, tensor Matrices>
void warp_into(Out&& out, const X& x, const Matrices& matrices, const warp_options& options)
{
    detail::apply<detail::warping<detail::element_of<X>>>("warp", std::forward<Out>(out), x,
                                                          matrices)(detail::reader_of<Matrices>(), options);
}

/// ONNX's GridSample: `x` of [N, C, H, W] at the places `(x, y)`, from -1 to 1, that a `grid` of [N, rows, columns, 2]
/// holds. Both may have a third spatial axis.
template <tensor X, tensor Grid>
[[nodiscard]] auto grid_sample(X&& x, Grid&& grid, sample_options options = {})
{
    return detail::apply<detail::grid_sampling<detail::element_of<X>>>(
        "grid_sample", detail::to_result, std::forward<X>(x), std::forward<Grid>(grid))(detail::reader_of<Grid>(),
                                                                                        options);
}

template <tensor Out, tensor X, tensor Grid>
void grid_sample_into(Out&& out, const X& x, const Grid& grid, sample_options options = {})
{
    detail::apply<detail::grid_sampling<detail::element_of<X>>>("grid_sample", std::forward<Out>(out), x,
                                                                grid)(detail::reader_of<Grid>(), options);
}
}  // namespace weft::inline WEFT_ISA
