// The entry points of the kernels. The layers above call them as `kernel::NAME`, through kernels.hpp.
//
// They take boxes and plain data, and trust them: no target is empty or overlaps a source, unless a comment says so.
#pragma once

#include "weft/core/combine.hpp"
#include "weft/core/dtype.hpp"
#include "weft/infer/index_map.hpp"
#include "weft/infer/pad.hpp"
#include "weft/infer/resize_axis.hpp"
#include "weft/infer/window.hpp"
#include "weft/kernel/box/overlap.hpp"
#include "weft/kernel/copy/arguments.hpp"
#include "weft/kernel/index/arguments.hpp"
#include "weft/kernel/map/row_function.hpp"
#include "weft/kernel/math/functions.hpp"
#include "weft/kernel/reduce/arguments.hpp"
#include "weft/kernel/scan/arguments.hpp"
#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel
{
using detail::window_geometry;

/// One function for each `dtype`, or null where the kernel does not take that type.
template <class Signature>
using by_dtype = Signature * [static_cast<std::size_t>(dtype::complex128) + 1];

struct api
{
    index vector_bytes;

    // copy/

    /// Copies between boxes of equal shape, which may be empty.
    void (*copy)(const strided& to, const strided& from);

    /// Sets every byte of the elements to 0.
    void (*zero)(const strided& to);

    /// Copies `boxes[1]` to `boxes[0]` as if it had been read first. It may rearrange them.
    void (*copy_overlapping)(std::span<strided, 2> boxes);

    /// Whether two elements of a box share an address.
    bool (*has_collisions)(const strided& box);

    /// Points `source` at a copy of itself in `memory`, which has room for its distinct elements.
    void (*detach)(strided& source, byte* memory);

    /// For moves of `bytes` each, which is a power of two of up to a cache line.
    list_mover (*mover_of)(index bytes);

    // map/

    /// Sets `boxes[0]` to `function` of the others, as if they had been read first. All have been through `simplify`.
    void (*map)(std::span<strided> boxes, const row_function& function);

    // math/

    /// One function of `count` packed floats or doubles. `to` may be either argument; a function of one is given it
    /// twice.
    by_dtype<void(byte* to, const byte* first, const byte* second, index count)> apply_math[math_function_count];

    // assemble/

    void (*concatenate)(const strided& to, part_list part_at, std::size_t count, std::size_t axis);

    /// Each axis of `to` is a whole number of times as long as that of `from`. The copies follow each other, or with
    /// `adjacent` each element is next to its own.
    void (*replicate)(const strided& to, const strided& from, bool adjacent);

    void (*roll)(const strided& to, const strided& from, const dims& offsets);
    void (*pad)(const strided& to, const strided& from, const detail::padding& plan, pad_mode mode, const void* value);

    // index/

    by_dtype<std::remove_pointer_t<index_reader>> read_indices;

    /// Looks through `indices`, which may be empty, for a value outside `low` to `high`.
    index_survey (*survey)(const strided& indices, index_reader read, index low, index high, index plain_limit);

    /// Neither the operand nor the windows are empty, and the indices have been checked.
    void (*gather)(const strided& to, const strided& from, const strided& indices, const detail::index_map& map,
                   const indexing_mode& mode);
    void (*scatter)(const strided& to, const strided& updates, const strided& indices, const detail::index_map& map,
                    const indexing_mode& mode, window_kernel combine);

    /// What `scatter` can be given to combine with. The others are for add, multiply, min and max, in that order.
    void (*replace_windows)(const window_list& list, const window_rows& shape);
    by_dtype<void(const window_list& list, const window_rows& shape)> combine_builtin[4];

    /// Zeroes `to`, and puts each value at its index, an offset into `to` in row-major order.
    void (*place_on_zeros)(const strided& to, const strided& values, const strided& indices, const indexing_mode& mode);

    /// How many entries from `first` to before `end` are true.
    index (*count_true)(const condition& keep, index first, index end);

    /// `to` has one slice along `axis` for each true entry. The flat form reads `from` in row-major order.
    void (*compress)(const strided& to, const strided& from, std::size_t axis, const condition& keep);
    void (*compress_flat)(const strided& to, const strided& from, const condition& keep);

    /// Slice `i` of `from`, `counts[i]` times.
    void (*repeat_each)(const strided& to, const strided& from, std::size_t axis, std::span<const index> counts);

    // pool/

    by_dtype<void(const strided& out, const strided& x, const window_geometry& windows)> max_pool;
    by_dtype<void(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding)>
        average_pool;

    /// `index_steps` are those of an index along each axis of `x`.
    by_dtype<void(const strided& values, const strided& indices, const strided& x, const window_geometry& windows,
                  const dims& index_steps)>
        max_pool_with_indices;

    // patch/

    /// The source may be empty.
    void (*im2col)(const strided& columns, const strided& image, const window_geometry& windows);
    by_dtype<void(const strided& image, const strided& columns, const window_geometry& windows)> col2im;

    // reduce/

    /// One for each `reduction`. `x` is not empty, and `out` has its rank, with an extent of 1 on the reduced axes.
    /// An integer sum or product may have any width.
    by_dtype<void(const strided& out, const source& x, ties tie)> reduce[reduction_count];

    // rank/

    /// k is the targets' extent along `axis`. Without `greatest` this is bottom_k.
    by_dtype<void(const strided& values, const strided& indices, const source& x, std::size_t axis, bool greatest)>
        top_k;

    // scan/

    /// `out` may be one of the source's boxes.
    by_dtype<void(const strided& out, const source& x, std::size_t axis, cumsum_options options)> cumsum;

    /// The source is not empty.
    by_dtype<void(const source& x, position_receiver receive)> nonzero;

    // resize/

    /// At least one axis is resized, and no output lies outside the input.
    using resampler = void(const strided& out, const strided& x, const detail::resize_geometry& geometry);
    resampler* resize_nearest;
    by_dtype<resampler> interpolate;
    by_dtype<resampler> adaptive_average_pool;
    by_dtype<resampler> adaptive_max_pool;
};

/// The table for this processor. Defined in the compiled library.
const api& chosen_kernels();
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
/// Where one of weft's own combiners is in `api::combine_builtin`.
template <class Combine>
inline constexpr std::size_t combiner_slot = std::is_same_v<Combine, detail::adder>            ? 0
                                             : std::is_same_v<Combine, detail::multiplier>     ? 1
                                             : std::is_same_v<Combine, detail::chooser<false>> ? 2
                                                                                               : 3;

/// The element type whose kernels serve `T`. It is the same for `long` and `long long`, or `char` and one of its twins.
template <class T>
using plain = std::conditional_t<
    !std::is_integral_v<T> || std::is_same_v<T, bool>, T,
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<unsigned_of<width_of<T>>>, unsigned_of<width_of<T>>>>;

/// The same for a combiner. Integers wrap, so their sums and products do not depend on their sign.
template <class T, class Combine>
using combined_as = std::conditional_t<std::is_signed_v<T> && std::is_integral_v<T> && (combiner_slot<Combine> < 2),
                                       unsigned_of<width_of<T>>, plain<T>>;
}  // namespace weft::kernel::inline WEFT_ISA
