// roi_align. The mean of a bin's bilinear samples is separable, so each axis has one weight for each pixel under each
// bin, however many samples there are. Vectors run across the channels.
#pragma once

#include <algorithm>
#include <cmath>

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/sample/strip.hpp"
#include "weft/kernel/simd/working.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The pixels that a box reads along one axis are listed once each, in rising order. A bin reads a range of that list.
template <class Real>
class bin_taps
{
public:
    static index most_pixels(dimension axis, index bins, index ratio) noexcept
    {
        return ratio == 0 || bins > axis.extent ? axis.extent : smaller(axis.extent, 2 * bins * ratio);
    }

    static index bytes_for(dimension axis, index bins, index ratio) noexcept
    {
        const index pixels = most_pixels(axis, bins, ratio);
        return room_for<index>(pixels) + room_for<detail::interval>(bins) + room_for<Real>(pixels + 2 * bins);
    }

    bin_taps(dimension axis, index bins, index ratio, byte*& memory) noexcept
        : pixels(carve<index>(memory, most_pixels(axis, bins, ratio))), ranges(carve<detail::interval>(memory, bins)),
          weights(carve<Real>(memory, most_pixels(axis, bins, ratio) + 2 * bins)), extent_(axis.extent), bins_(bins),
          ratio_(ratio)
    {
    }

    WEFT_NOINLINE void lay(double from, double to, const roi_options& options) noexcept
    {
        const auto scaled = [&](double end) {
            return std::clamp(end, -1e100, 1e100) * options.spatial_scale - (options.aligned ? 0.5 : 0);
        };
        double start = scaled(from);
        double size = options.aligned ? scaled(to) - start : (std::max)(scaled(to) - start, 1.0);
        const double samples = ratio_ > 0 ? static_cast<double>(ratio_) : std::ceil(size / static_cast<double>(bins_));
        is_reversed = size < 0;
        if (is_reversed) start += std::exchange(size, -size);
        const double bin = size / static_cast<double>(bins_);
        const double divisor = detail::fenced_register((std::max)(samples, 1.0));  // or clang divides first, by 0
        const double share = 1 / divisor;
        const double step = bin / divisor;
        const auto end = static_cast<double>(extent_);
        count = 0;
        Real* next = weights;
        double reached = 0;
        for (index number = 0; number < bins_; next += ranges[number++].count)
        {
            ranges[number] = {0, 0};
            const double edge = start + static_cast<double>(number) * bin;
            if (samples <= 0 || edge > end || edge + bin < -1) continue;

            // Samples that choose their own number are over half a pixel apart, so only so many can lie inside.
            const double skipped =
                ratio_ == 0 && samples > 1 && edge < -2 ? std::floor((-2 - edge) / (std::max)(step, 0.5)) : 0;
            const auto tried = static_cast<index>((std::min)(samples - skipped, ratio_ > 0 ? samples : 2 * end + 8));
            for (index i = 0; i < tried; ++i)
            {
                const double place = edge + (skipped + static_cast<double>(i) + 0.5) * step;
                if (place > end) break;
                if (place < -1) continue;
                reached = std::clamp(place, reached, end - 1);
                const auto pixel = static_cast<index>(reached);
                const double fraction = reached - static_cast<double>(pixel);
                add(ranges[number], next, pixel, (1 - fraction) * share);
                if (fraction > 0) add(ranges[number], next, pixel + 1, fraction * share);
            }
        }
    }

    index count = 0;  ///< of the pixels
    index* pixels;
    detail::interval* ranges;
    Real* weights;             ///< those of each bin in turn
    bool is_reversed = false;  ///< so the last bin comes first

private:
    /// Places rise, so a pixel is new or one of the last two.
    void add(detail::interval& range, Real* own, index pixel, double weight) noexcept
    {
        if (count == 0 || pixel > pixels[count - 1]) pixels[count++] = pixel;
        const index slot = count - (pixel == pixels[count - 1] ? 1 : 2);
        if (range.count == 0) range.first = slot;
        while (range.end() <= slot) own[range.count++] = 0;
        own[slot - range.first] += static_cast<Real>(weight);
    }

    index extent_;
    index bins_;
    index ratio_;
};

/// It takes `Count` vectors of channels at a time.
template <class T, index Count>
class region_worker
{
public:
    using real = working_real<T>;
    static constexpr index block = Count * lanes_of<real>;

    static index bytes_for(const strided& out, const strided& x, index ratio) noexcept
    {
        const index columns = out.axes[3].extent;
        return bin_taps<real>::bytes_for(x.axes[2], out.axes[2].extent, ratio)
               + bin_taps<real>::bytes_for(x.axes[3], columns, ratio)
               + room_for<pixel>(bin_taps<real>::most_pixels(x.axes[3], columns, ratio)) + 4 * room_for<pixel>(columns);
    }

    region_worker(const strided& out, const strided& x, const roi_options& options, byte* memory) noexcept
        : out_(out), x_(x), options_(options), down_(x.axes[2], out.axes[2].extent, options.sampling_ratio, memory),
          along_(x.axes[3], out.axes[3].extent, options.sampling_ratio, memory),
          row_(carve<pixel>(memory, bin_taps<real>::most_pixels(x.axes[3], columns(), options.sampling_ratio))),
          binned_{carve<pixel>(memory, columns()), carve<pixel>(memory, columns())},
          sums_(carve<pixel>(memory, columns())), results_(memory)
    {
    }

    WEFT_NOINLINE void fill(index number, const image_box& box, index first_channel) noexcept
    {
        down_.lay(box.corners[1], box.corners[3], options_);
        along_.lay(box.corners[0], box.corners[2], options_);
        const index channels = smaller(block, x_.axes[1].extent - first_channel);
        const byte* const image = x_.origin + box.image * x_.axes[0].stride + first_channel * x_.axes[1].stride;
        byte* to = out_.origin + number * out_.axes[0].stride + first_channel * out_.axes[1].stride;
        dimension bins[] = {out_.axes[2], out_.axes[3]};
        for (std::size_t axis = 0; axis < 2; ++axis)
            if ((axis == 0 ? down_ : along_).is_reversed)
                to += (bins[axis].extent - 1) * std::exchange(bins[axis].stride, -bins[axis].stride);

        const real* weight = down_.weights;
        for (index bin = 0, done = 0; bin < bins[0].extent; ++bin)
        {
            std::memset(static_cast<void*>(sums_), 0, static_cast<std::size_t>(columns()) * sizeof(pixel));
            for (index slot = down_.ranges[bin].first; slot < down_.ranges[bin].end(); ++slot)
            {
                // Neighbouring bins share two rows at most.
                if (slot == done)
                    bin_row(binned_[done++ % 2], image + down_.pixels[slot] * x_.axes[2].stride, channels);
                const values factor(*weight++);
                for (index i = 0; i < columns(); ++i) add(sums_[i], binned_[slot % 2][i], factor);
            }
            for (index i = 0; i < columns(); ++i)
                unrolled<Count>([&](std::size_t v) WEFT_INLINE_LAMBDA {
                    write_as<T, real>(results_ + i * block * width_of<T> + v * values::size * sizeof(T), sums_[i][v]);
                });
            deliver_pixels<width_of<T>>(to + bin * bins[0].stride, bins[1], {channels, out_.axes[1].stride}, results_,
                                        block);
        }
    }

private:
    using values = batch<real>;
    using pixel = std::array<values, static_cast<std::size_t>(Count)>;

    index columns() const noexcept { return out_.axes[3].extent; }

    WEFT_INLINE static void add(pixel& sum, const pixel& term, const values& factor) noexcept
    {
        unrolled<Count>([&](std::size_t v) WEFT_INLINE_LAMBDA { sum[v] = plus_product(sum[v], term[v], factor); });
    }

    /// Reads a row's pixels, and weighs them into its bins. Spare lanes repeat the last channel.
    WEFT_NOINLINE void bin_row(pixel* binned, const byte* row, index channels) const noexcept
    {
        const bin_taps<real> along = along_;
        const index step = x_.axes[3].stride;
        const index planes = x_.axes[1].stride;
        pixel* const read = row_;
        for (std::size_t v = 0; v < Count; ++v)
        {
            const index first = static_cast<index>(v) * lanes_of<real>;
            index offsets[values::size];
            unrolled<values::size>(
                [&](std::size_t i) { offsets[i] = smaller(first + static_cast<index>(i), channels - 1) * planes; });
            const bool is_packed = planes == width_of<T> && first + lanes_of<real> <= channels;
            for (index slot = 0; slot < along.count; ++slot)
            {
                const byte* const from = row + along.pixels[slot] * step;
                read[slot][v] =
                    is_packed
                        ? read_as<T, real>(from + offsets[0])
                        : gather_as<T, real>([&](index i) WEFT_INLINE_LAMBDA { return from + offsets[i]; });
            }
        }
        const real* weight = along.weights;
        for (index bin = 0, bins = columns(); bin < bins; ++bin)
        {
            pixel sum;
            unrolled<Count>([&](std::size_t v) { sum[v] = real{0}; });
            for (index slot = along.ranges[bin].first; slot < along.ranges[bin].end(); ++slot)
                add(sum, read[slot], values(*weight++));
            unrolled<Count>([&](std::size_t v) { binned[bin][v] = sum[v]; });
        }
    }

    const strided& out_;
    const strided& x_;
    const roi_options& options_;
    bin_taps<real> down_;
    bin_taps<real> along_;
    pixel* row_;
    pixel* binned_[2];
    pixel* sums_;
    byte* results_;
};

/// All the boxes go through one block of channels, which stays in the cache, before the next.
template <class T, index Count>
void align_regions(const strided& out, const strided& x, function_ref<image_box(index)> box, const roi_options& options)
{
    using worker = region_worker<T, Count>;
    const index boxes = out.axes[0].extent;
    const index items = ceil_div(out.axes[1].extent, worker::block) * boxes;
    const index workers = detail::workers_for(smaller(out.bytes(), detail::max_size / 4) * 4, items);
    const index room = worker::bytes_for(out, x, options.sampling_ratio);
    const scratch memory(workers * room);
    detail::share(workers, items, [&](index number, index item, index end) {
        for (worker own(out, x, options, memory.data() + number * room); item < end; ++item)
            own.fill(item % boxes, box(item % boxes), item / boxes * worker::block);
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
