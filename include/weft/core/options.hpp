// The option structs and enumerations that operations take. An empty list means that field's default.
#pragma once

#include <cstdint>

#include "weft/core/dims.hpp"

namespace weft
{
/// The order in which `reshape` reads and writes elements.
enum class order : std::uint8_t
{
    row_major,
    column_major
};

/// What happens to an index that points outside the operand.
enum class bounds : std::uint8_t
{
    error,  ///< the call is refused
    clamp,  ///< the index moves to the nearest valid place
    drop,   ///< a read gives zero; a write skips the whole window
    trim    ///< as `drop`, but the part of a window that is inside is still written
};

/// What `pad` puts around [1, 2, 3].
enum class pad_mode : std::uint8_t
{
    constant,   ///< 0 0 | 1 2 3 | 0 0
    edge,       ///< 1 1 | 1 2 3 | 3 3
    reflect,    ///< 3 2 | 1 2 3 | 2 1
    symmetric,  ///< 2 1 | 1 2 3 | 3 2
    wrap        ///< 2 3 | 1 2 3 | 1 2
};

struct pad_options
{
    dims low{};       ///< added before each axis; a negative width crops
    dims high{};      ///< added after each axis; a negative width crops
    dims interior{};  ///< added between neighbours, in constant mode only
    pad_mode mode = pad_mode::constant;

    WEFT_PER_ISA friend constexpr bool operator==(const pad_options&, const pad_options&) = default;
};

/// StableHLO's gather dimension numbers.
struct gather_dims
{
    dims offset_dims{};                  ///< the result's axes that run through a window
    dims collapsed_slice_dims{};         ///< the operand's axes of window size 1 that the result leaves out
    dims start_index_map{};              ///< the operand axis that each entry of an index vector starts
    std::int64_t index_vector_dim = -1;  ///< the indices' axis that holds the vectors; their rank means none
    dims slice_sizes{};                  ///< the window's extent on every operand axis
    dims operand_batching_dims{};        ///< operand axes that advance together with...
    dims start_indices_batching_dims{};  ///< ...these axes of the indices

    WEFT_PER_ISA friend constexpr bool operator==(const gather_dims&, const gather_dims&) = default;
};

/// StableHLO's scatter dimension numbers, the mirror image of `gather_dims`.
struct scatter_dims
{
    dims update_window_dims{};
    dims inserted_window_dims{};
    dims scatter_dims_to_operand_dims{};
    std::int64_t index_vector_dim = -1;
    dims input_batching_dims{};
    dims scatter_indices_batching_dims{};

    WEFT_PER_ISA friend constexpr bool operator==(const scatter_dims&, const scatter_dims&) = default;
};

enum class auto_pad : std::uint8_t
{
    not_set,     ///< use `pads`
    same_upper,  ///< pad so that the output extent is ceil(extent / stride), the odd one at the end
    same_lower,  ///< the same, with the odd one at the start
    valid        ///< no padding
};

/// ONNX's pooling attributes, with one entry per spatial axis.
struct pool_options
{
    dims kernel_shape{};
    dims strides{};    ///< default 1
    dims pads{};       ///< all starts, then all ends; default 0
    dims dilations{};  ///< default 1
    weft::auto_pad auto_pad = weft::auto_pad::not_set;
    bool ceil_mode = false;
    std::int64_t storage_order = 0;  ///< 1 makes the spatial part of an index column-major
    bool count_include_pad = false;  ///< whether `average_pool` divides by padding too

    WEFT_PER_ISA friend constexpr bool operator==(const pool_options&, const pool_options&) = default;
};

/// ONNX's Col2Im attributes, with one entry per spatial axis.
struct patch_options
{
    dims block_shape{};
    dims strides{};    ///< default 1
    dims pads{};       ///< all starts, then all ends; default 0
    dims dilations{};  ///< default 1

    WEFT_PER_ISA friend constexpr bool operator==(const patch_options&, const patch_options&) = default;
};

/// ONNX's CumSum attributes.
struct cumsum_options
{
    bool exclusive = false;  ///< whether each sum leaves its own element out
    bool reverse = false;    ///< whether the sums run from the end of the axis

    WEFT_PER_ISA friend constexpr bool operator==(const cumsum_options&, const cumsum_options&) = default;
};

/// How `depth_to_space` and `space_to_depth` number the channels that make up a block, from the slowest part on.
enum class depth_mode : std::uint8_t
{
    dcr,  ///< row in the block, column in the block, channel; ONNX's default
    crd   ///< channel, row in the block, column in the block; PyTorch's pixel shuffle
};

/// What becomes of the axes that a reduction runs over.
enum class reduced_axes : std::uint8_t
{
    drop,
    keep  ///< they stay, with an extent of 1
};

inline constexpr reduced_axes keep_dims = reduced_axes::keep;

/// Which of several equally good elements `argmax` and `argmin` name.
enum class ties : std::uint8_t
{
    first,
    last
};

/// What `variance` and `stddev` take from the number of elements before they divide by it.
struct correction
{
    double value = 0;
};

/// For `layer_norm` and `rms_norm`.
struct norm_options
{
    dims axes{-1};          ///< that each mean is taken over
    double epsilon = 1e-5;  ///< added to the variance

    WEFT_PER_ISA friend constexpr bool operator==(const norm_options&, const norm_options&) = default;
};

enum class sorting : std::uint8_t
{
    ascending,
    descending
};

/// Whether `searchsorted` puts a value before those that equal it, or after them.
enum class side : std::uint8_t
{
    left,
    right
};

/// Whether the shape given to `infer::pool_for_ratio` is the pool's input or its output.
enum class direction : std::uint8_t
{
    forward,
    backward
};
}  // namespace weft
