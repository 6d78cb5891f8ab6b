// The front of the running sums and products. Integers are taken as uint64 and 16-bit floats as float, so five loops
// serve all.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/kernel/map/line_port.hpp"
#include "weft/kernel/scan/across_lines.hpp"
#include "weft/kernel/scan/along_lines.hpp"
#include "weft/kernel/scan/api.hpp"
#include "weft/kernel/scan/products.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct cumsum_job
{
    line_boxes boxes;
    index width;  ///< of a sum
    converter widen;
    converter narrow;
    bool exclusive;

    index lanes() const noexcept { return vector_bytes / width; }
};

inline cumsum_strategy choose(const cumsum_job& job) noexcept
{
    const line_boxes& boxes = job.boxes;
    const bool is_short = boxes.extent() < tuning::short_scan && boxes.lines() * boxes.groups() >= job.lanes();
    return picks(cumsum_strategy::across_lines, boxes.lines_are_innermost() || is_short) ? cumsum_strategy::across_lines
                                                                                         : cumsum_strategy::along_lines;
}

inline line_tiling tiling_for(const cumsum_job& job, cumsum_strategy chosen) noexcept
{
    const line_boxes& boxes = job.boxes;
    const index elements = tuning::line_tile / job.width;
    if (chosen == cumsum_strategy::along_lines) return {boxes, false, elements, elements / boxes.extent()};
    const index depth =
        smaller(boxes.extent(), boxes.lines_are_innermost() ? tuning::scanned_rows : tuning::short_scan);
    line_tiling tiling(boxes, true, elements, round_up(elements / depth / 2, cache_line));
    tiling.packed = tiling.groups > 1 && boxes.lines() < job.lanes() && boxes.extent() < tuning::short_scan;
    return tiling;
}

/// Sums one bundle of lines from end to end. `sums` has room for the two parts of a long sum for each.
template <class Number, int Parts, bool Long>
void scan_bundle(const cumsum_job& job, const line_tiling& tiling, const line_bundle& bundle, line_port& input,
                 line_port& output, byte* sums)
{
    const index part_bytes = bundle.count() * job.width;
    std::memset(sums, 0, static_cast<std::size_t>((Long ? 2 : 1) * part_bytes));
    const index groups = tiling.packed ? 1 : bundle.groups;
    const index row_bytes = bundle.count() / groups * job.width;
    for (index first = 0; first < job.boxes.extent(); first += tiling.length)
    {
        const index length = smaller(tiling.length, job.boxes.extent() - first);
        const line_tile from = input.read(bundle, first, length);
        const line_tile to = output.begin_write(bundle, first, length);
        for (index group = 0; group < groups; ++group)
        {
            byte* const own = sums + group * row_bytes;
            if (tiling.across)
                scan_across<Number, Long>({to.row(0, group), to.steps[0], from.row(0, group), from.steps[0], length,
                                           own, own + part_bytes, job.exclusive},
                                          first, row_bytes);
            else
                for (index line = 0; line < bundle.lines; ++line)
                    line_scan<Number, Parts, Long>::run(to.row(group, line), from.row(group, line), length,
                                                        own + line * job.width, own + part_bytes + line * job.width,
                                                        first > 0, job.exclusive);
        }
        output.finish_write();
    }
}

/// The same for products. Their order shows in whether they overflow, so each line is taken from first to last.
template <class Number>
void multiply_bundle(const cumsum_job& job, const line_tiling& tiling, const line_bundle& bundle, line_port& input,
                     line_port& output, byte* memory)
{
    auto* const products = reinterpret_cast<Number*>(memory);
    for (index i = 0; i < bundle.count(); ++i) products[i] = 1;
    const index groups = tiling.packed ? 1 : bundle.groups;
    const index lines = bundle.count() / groups;
    for (index first = 0; first < job.boxes.extent(); first += tiling.length)
    {
        const index length = smaller(tiling.length, job.boxes.extent() - first);
        const line_tile from = input.read(bundle, first, length);
        const line_tile to = output.begin_write(bundle, first, length);

        // An exclusive line's last element is no factor, and must raise no exception.
        const index factors = job.exclusive && first + length == job.boxes.extent() ? length - 1 : length;
        for (index group = 0; group < groups; ++group)
            for (index i = 0; i < (tiling.across ? length : lines); ++i)
            {
                const auto* const x =
                    reinterpret_cast<const Number*>(tiling.across ? from.row(i, group) : from.row(group, i));
                auto* const out = reinterpret_cast<Number*>(tiling.across ? to.row(i, group) : to.row(group, i));
                if (tiling.across) multiply_across(out, x, products + group * lines, lines, job.exclusive, i < factors);
                else
                    products[group * lines + i] =
                        multiply_along(out, x, products[group * lines + i], length, factors, job.exclusive);
            }
        output.finish_write();
    }
}

using bundle_scan = void (*)(const cumsum_job&, const line_tiling&, const line_bundle&, line_port&, line_port&, byte*);

WEFT_NOINLINE inline void scan_lines(const cumsum_job& job, const line_tiling& tiling, bundle_scan scan)
{
    const source& x = job.boxes.input();
    const strided& out = job.boxes.target();
    const index elements = tiling.count() * tiling.length;
    const index bytes = line_port::bytes_for(x, tiling, {job.width, job.widen})
                        + line_port::bytes_for(out.width, elements, {job.width, job.narrow})
                        + room_for<byte>(2 * tiling.count() * job.width);
    share_bundles(job.boxes, tiling, bytes, [&](byte* memory, index first, index last) {
        line_port input(x, tiling, {job.width, job.widen}, memory);
        line_port output(out, tiling, elements, {job.width, job.narrow}, memory);
        for (index number = first; number < last; ++number)
            scan(job, tiling, tiling.bundle(job.boxes, number), input, output, memory);
    });
}

template <class T>
using scanned_as =
    std::conditional_t<std::is_integral_v<T>, std::uint64_t, std::conditional_t<detail::half<T>, float, T>>;

template <class T>
void prepare_scan(cumsum_job& job, cumsum_options options) noexcept
{
    if (options.reverse) job.boxes.reverse();
    if constexpr (sizeof(T) < sizeof(scanned_as<T>)) job.widen = convert<scanned_as<T>, T>;
    if constexpr (detail::half<T>) job.narrow = convert<T, float>;
}

template <class T>
void cumsum(const strided& out, const source& x, std::size_t axis, cumsum_options options)
{
    using number = decltype(std::real(scanned_as<T>{}));
    using part = std::conditional_t<std::is_integral_v<T>, std::uint64_t, number>;
    constexpr int parts = detail::complex<T> ? 2 : 1;
    cumsum_job job{{x, axis, out}, width_of<scanned_as<T>>, nullptr, nullptr, options.exclusive};
    prepare_scan<T>(job, options);
    const line_tiling tiling = tiling_for(job, taken(choose(job)));

    // Integers are exact, and a short line is done before its sum would be carried.
    const index additions = tiling.across ? job.boxes.extent() : job.boxes.extent() / job.lanes();
    scan_lines(job, tiling,
               additions > tuning::uncarried_terms ? scan_bundle<part, parts, !std::is_integral_v<T>>
                                                   : scan_bundle<part, parts, false>);
}

template <class T>
void cumprod(const strided& out, const source& x, std::size_t axis, cumsum_options options)
{
    cumsum_job job{{x, axis, out}, width_of<scanned_as<T>>, nullptr, nullptr, options.exclusive};
    prepare_scan<T>(job, options);
    const bool fills_lanes = job.boxes.lines() * job.boxes.groups() >= job.lanes();
    const auto chosen = picks(cumsum_strategy::across_lines, fills_lanes) ? cumsum_strategy::across_lines
                                                                          : cumsum_strategy::along_lines;
    scan_lines(job, tiling_for(job, taken(chosen)), multiply_bundle<scanned_as<T>>);
}
}  // namespace weft::kernel::inline WEFT_ISA
