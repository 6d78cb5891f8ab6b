// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// The helpers and options that the files of this folder share.
#pragma once

#include <weft/weft.hpp>

#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace
{
namespace infer = weft::infer;
namespace combine = weft::combine;
using weft::bounds;
using weft::dims;
using floats = xt::xarray<float>;
using longs = xt::xarray<std::int64_t>;
using values = std::vector<float>;

/// Whether `x` has this shape, and these elements of type `T` in row-major order.
template <class T = float, weft::tensor X>
bool is(const X& x, const dims& shape, const std::vector<T>& elements)
{
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the conversion is the test
    const weft::view<const T> seen = x;
    return seen.extents() == shape && std::vector<T>(seen.begin(), seen.end()) == elements;
}

inline floats counting(const dims& shape)
{
    floats x = floats::from_shape(std::vector<std::size_t>(shape.begin(), shape.end()));
    std::iota(x.begin(), x.end(), 0.0F);
    return x;
}

/// Whether `returned` is as given, and `write(out)` gives the same.
template <class Write>
bool both_are(const floats& returned, const Write& write, const dims& shape, const values& elements)
{
    floats out = counting(shape);
    write(out);
    return is(returned, shape, elements) && is(out, shape, elements);
}

/// Whether `call()` is refused with this kind of error.
inline bool is_refused(weft::error_kind kind, const std::function<void()>& call)
{
    try
    {
        call();
    }
    catch (const weft::error& refused)
    {
        return refused.kind() == kind;
    }
    return false;
}

inline const weft::gather_dims gather_rows{.offset_dims = {1},
                                           .collapsed_slice_dims = {0},
                                           .start_index_map = {0},
                                           .index_vector_dim = 1,
                                           .slice_sizes = {1, 3},
                                           .operand_batching_dims = {},
                                           .start_indices_batching_dims = {}};
inline const weft::scatter_dims scatter_rows{.update_window_dims = {1},
                                             .inserted_window_dims = {0},
                                             .scatter_dims_to_operand_dims = {0},
                                             .index_vector_dim = 1,
                                             .input_batching_dims = {},
                                             .scatter_indices_batching_dims = {}};
inline const weft::pool_options pairs{.kernel_shape = {2},
                                      .strides = {2},
                                      .pads = {0, 0},
                                      .dilations = {1},
                                      .auto_pad = weft::auto_pad::not_set,
                                      .ceil_mode = false,
                                      .storage_order = 0,
                                      .count_include_pad = false};
inline const weft::patch_options blocks{.block_shape = {2}, .strides = {1}, .pads = {0, 0}, .dilations = {1}};
}  // namespace
