// The front of warp, grid_sample and roi_align. The first two find the places of a strip of outputs, and then fill all
// its channels.
#pragma once

#include "weft/kernel/sample/blends.hpp"
#include "weft/kernel/sample/byte_pairs.hpp"
#include "weft/kernel/sample/regions.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Blender, class... Arguments>
WEFT_NOINLINE void sample_strips(const sampling& job, index width, place_source source, Arguments... arguments)
{
    const index rows = job.axes[1].outputs.extent;
    const index columns = job.axes[2].outputs.extent;
    const index room = Blender::most_outputs(job);
    const index strip = ceil_div(columns, ceil_div(columns, room));
    const index band = room / strip;
    const index strips = ceil_div(columns, strip);
    const index bands = ceil_div(rows, band);
    const index layers = job.images.extent * job.axes[0].outputs.extent;
    index bytes = layers * rows * columns * width;
    for (const loop<2>& channels : job.channels) bytes *= channels.extent;

    const index items = layers * bands * strips;
    const index workers = detail::workers_for(smaller(bytes, detail::max_size / 4) * 4, items);
    const index each = 3 * room_for<double>(room + strip_unit) + Blender::bytes_for(job, room);
    const scratch all(workers * each);
    detail::share(workers, items, [&](index worker, index item, index end) {
        byte* memory = all.data() + worker * each;
        double* lists[3];
        for (double*& list : lists) list = carve<double>(memory, room + strip_unit);
        for (Blender blender(job, room, memory, arguments...); item < end; ++item)
        {
            const index layer = item / (strips * bands);
            const index top = item / strips % bands * band;
            const index left = item % strips * strip;
            const sample_strip part{layer / job.axes[0].outputs.extent,
                                    layer % job.axes[0].outputs.extent,
                                    {top, smaller(band, rows - top)},
                                    {left, smaller(strip, columns - left)}};
            const bool is_tame = source(part, lists);
            for (std::size_t axis = job.first_axis; axis < 3; ++axis)
            {
                double* const list = lists[axis];

                // Not by a loop of `list[i] = list[i - 1]`, which clang 19 vectorises wrongly.
                const places last(list[part.count() - 1]);
                for (index i = 0; i < strip_unit; i += lanes_of<double>) store_at(list + part.count() + i, last);
                for (index i = 0, count = is_tame ? 0 : round_up(part.count(), strip_unit); i < count;
                     i += lanes_of<double>)
                    store_at(list + i, tamed(load<places>(list + i)));
            }
            blender.fill(job.out + part.image * job.images.step[0] + part.layer * job.axes[0].outputs.stride
                             + top * job.axes[1].outputs.stride + left * job.axes[2].outputs.stride,
                         job.x + part.image * job.images.step[1], part, lists);
        }
    });
}

/// The arithmetic depends on the element type and the mode alone, so that no layout or tile changes an integer.
template <class T>
void sample(const sampling& job, place_source source)
{
    using enum sample_strategy;
    if constexpr (sizeof(T) == 1 && byte_shuffle::moves_bytes)
        if (job.mode == resize_mode::linear && job.first_axis == 1 && picks(byte_pairs))
            return taken(byte_pairs), sample_strips<pair_blender<T>>(job, 1, source);
    const bool has_pixels = tap_blender<T>::has_pixels(job) && picks(across_channels);
    taken(has_pixels ? across_channels : across_outputs);
    sample_strips<tap_blender<T>>(job, width_of<T>, source, has_pixels);
}

template <class T>
void warp(const sampling& job, const detail::plane_map* maps)
{
    sample<T>(job, [&](const sample_strip& strip, double* const* lists) {
        return map_places(strip, lists, maps[strip.image], job);
    });
}

template <class T>
void grid_sample(const sampling& job, const strided& grid, real_reader read, bool align_corners)
{
    sample<T>(job, [&](const sample_strip& strip, double* const* lists) {
        return grid_places(strip, lists, grid, read, align_corners, job);
    });
}

template <class T>
void roi_align(const strided& out, const strided& x, function_ref<image_box(index)> box, const roi_options& options)
{
    const bool has_many = x.axes[1].extent > 2 * lanes_of<working_real<T>>;
    (has_many ? align_regions<T, 4> : align_regions<T, 1>)(out, x, box, options);
}
}  // namespace weft::kernel::inline WEFT_ISA
