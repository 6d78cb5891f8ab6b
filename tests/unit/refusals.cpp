// The kind and the message of each refusal that depends on shapes alone. Operations share these rules with `infer`,
// and the random drivers check that the two agree.
#include <bit>
#include <cmath>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("refusals");

namespace infer = weft::infer;

TEST_CASE("shapes that no tensor can have are refused")
{
    CHECK(verdict_of(infer::wrap({2, -1})) == "invalid_argument, weft::wrap: shape [2, -1] has a negative extent");
    CHECK(verdict_of(infer::reshape({1}, dims::filled(65, 1)))
          == "too_large, weft::reshape: rank 65 is above the limit of 64");
    CHECK(verdict_of(infer::expand_dims(dims::filled(64, 1), {0}))
          == "too_large, weft::expand_dims: rank 65 is above the limit of 64");
    CHECK(verdict_of(infer::reshape({0}, {huge, 1 << 24}))
          == "too_large, weft::reshape: shape [1099511627776, 16777216] holds more than 9223372036854775807 elements");
    CHECK(verdict_of(infer::wrap({2, 3}, {1})) == "rank_mismatch, weft::wrap: strides [1] has 1 entries, but needs 2");
    CHECK(verdict_of(infer::wrap({3}, {INT64_MIN / 2}))
          == "too_large, weft::wrap: shape [3] with strides [-4611686018427387904] spans more than 9223372036854775807 "
             "bytes");
}

TEST_CASE("wrong axes are refused")
{
    CHECK(verdict_of(infer::reverse({4, 4}, {-3}))
          == "axis_out_of_range, weft::reverse: axis -3 in axes [-3] is out of range for rank 2");
    CHECK(verdict_of(infer::flip({4, 4}, {1, -1})) == "invalid_argument, weft::flip: axes [1, -1] names axis 1 twice");
    CHECK(verdict_of(infer::transpose({4, 4}, {1, 1}))
          == "invalid_argument, weft::transpose: permutation [1, 1] names axis 1 twice");
    CHECK(verdict_of(infer::permute_dims({4, 4, 4}, {1, 0}))
          == "rank_mismatch, weft::permute_dims: permutation [1, 0] has 2 entries, but needs 3");
    CHECK(verdict_of(infer::moveaxis({}, 0, 0))
          == "axis_out_of_range, weft::moveaxis: axis 0 in source [0] is out of range for rank 0");
    CHECK(verdict_of(infer::swapaxes({4}, 0, SIZE_MAX))
          == "axis_out_of_range, weft::swapaxes: axis 9223372036854775807 is out of range for rank 1");
}

TEST_CASE("slices that leave the tensor are refused")
{
    const std::string broken = " break 0 <= start <= limit <= extent on axis 0 of shape [6]";
    CHECK(verdict_of(infer::slice({6}, {-2}, {3}))
          == "index_out_of_range, weft::slice: starts [-2] and limits [3]" + broken);
    CHECK(verdict_of(infer::slice({6}, {5}, {3}))
          == "index_out_of_range, weft::slice: starts [5] and limits [3]" + broken);
    CHECK(verdict_of(infer::slice({6}, {0}, {7}))
          == "index_out_of_range, weft::slice: starts [0] and limits [7]" + broken);
    CHECK(verdict_of(infer::slice({6}, {0}, {6}, {0}))
          == "invalid_argument, weft::slice: strides [0] has an entry below 1");
    CHECK(verdict_of(infer::slice({6, 2}, {0}, {6}))
          == "rank_mismatch, weft::slice: starts [0] has 1 entries, but needs 2");
    CHECK(verdict_of(infer::slice_axis({6}, 0, 0, 6, 0)) == "invalid_argument, weft::slice_axis: step is 0");
    CHECK(verdict_of(infer::select({2, 6}, 1, 6))
          == "index_out_of_range, weft::select: index 6 is outside axis 1 of shape [2, 6]");
    CHECK(verdict_of(infer::dynamic_slice({6}, {1}, {7}))
          == "shape_mismatch, weft::dynamic_slice: window [7] does not fit in shape [6]");
    CHECK(verdict_of(infer::dynamic_update_slice({6}, {2}, {2}))
          == "rank_mismatch, weft::dynamic_update_slice: starts has shape [2], but needs [1]: one entry per axis");
    CHECK(verdict_of(infer::split({6}, {3, 4}, 0))
          == "shape_mismatch, weft::split: sizes [3, 4] do not add up to the extent of axis 0 of shape [6]");
    CHECK(verdict_of(infer::unstack({huge, 0}, 0))
          == "too_large, weft::unstack: axis 0 of shape [1099511627776, 0] would give more than 16777216 views");
    CHECK(verdict_of(infer::sliding_windows({6}, {0}, {7}))
          == "shape_mismatch, weft::sliding_windows: a window of 7 does not fit axis 0 of shape [6]");
    CHECK(verdict_of(infer::sliding_windows({INT64_MAX}, {0}, {0}))
          == "too_large, weft::sliding_windows: axis 0 of shape [9223372036854775807] has too many windows");
}

TEST_CASE("reshapes and broadcasts that change the elements are refused")
{
    CHECK(verdict_of(infer::reshape({10}, {3, 3}))
          == "shape_mismatch, weft::reshape: shape [10] has 10 elements, which do not fill [3, 3]");
    CHECK(verdict_of(infer::reshape({10}, {-1, 2, -1}))
          == "invalid_argument, weft::reshape: shape [-1, 2, -1] has more than one -1");
    CHECK(verdict_of(infer::reshape({4, 0}, {-1, 0}))
          == "invalid_argument, weft::reshape: the -1 in shape [-1, 0] could be anything");
    CHECK(verdict_of(infer::squeeze({1, 3}, {1}))
          == "shape_mismatch, weft::squeeze: axis 1 of shape [1, 3] does not have extent 1");
    CHECK(verdict_of(infer::broadcast({3}, {3, 4}))
          == "shape_mismatch, weft::broadcast: a tensor of shape [3] does not broadcast to [3, 4]");
    CHECK(verdict_of(infer::broadcast({1, 3}, {3}))
          == "rank_mismatch, weft::broadcast: a tensor of shape [1, 3] has more axes than shape [3]");
    CHECK(verdict_of(infer::broadcast_in_dim({3}, {3, 4}, {1}))
          == "shape_mismatch, weft::broadcast_in_dim: axis 0 of shape [3] does not broadcast to axis 1 of [3, 4]");
}

TEST_CASE("parts that do not fit together are refused")
{
    CHECK(verdict_of(infer::concatenate({}, 0)) == "invalid_argument, weft::concatenate: there are no inputs");
    CHECK(verdict_of(infer::concatenate({{3}, {3}}, -2))
          == "axis_out_of_range, weft::concatenate: axis -2 is out of range for rank 1");
    CHECK(verdict_of(infer::concatenate({{3, 1}, {3}}, 0))
          == "rank_mismatch, weft::concatenate: input 1 has shape [3], but input 0 has [3, 1]; ranks must agree");
    CHECK(verdict_of(infer::concatenate({{3, 1}, {4, 2}}, 1))
          == "shape_mismatch, weft::concatenate: input 1 has shape [4, 2], but input 0 has [3, 1]; only axis 1 may "
             "differ");
    CHECK(verdict_of(infer::concatenate({{INT64_MAX}, {1}}, 0))
          == "too_large, weft::concatenate: the extents of axis 0 add up to more than 9223372036854775807");
    CHECK(verdict_of(infer::stack({{3}, {3}, {4}}, 0))
          == "shape_mismatch, weft::stack: input 2 has shape [4], but input 0 has [3]");
}

TEST_CASE("wrong counts and widths are refused")
{
    CHECK(verdict_of(infer::tile({1 << 24}, {huge}))
          == "too_large, weft::tile: shape [16777216] times reps [1099511627776] overflows");
    CHECK(verdict_of(infer::repeat({3}, -2, 0)) == "invalid_argument, weft::repeat: count -2 is negative");
    CHECK(verdict_of(infer::repeat({3}, dims{1, 1}, 0))
          == "shape_mismatch, weft::repeat: there are 2 counts for axis 0 of shape [3]");
    CHECK(verdict_of(infer::repeat({3}, INT64_MAX / 2, 0))
          == "too_large, weft::repeat: repeating axis 0 of shape [3] overflows");
    CHECK(verdict_of(infer::pad({3}, {.interior = {-2}}))
          == "invalid_argument, weft::pad: interior [-2] has an entry below 0");
    CHECK(verdict_of(infer::pad({3}, {.interior = {1}, .mode = weft::pad_mode::edge}))
          == "invalid_argument, weft::pad: interior [1] needs the constant mode");
    CHECK(verdict_of(infer::pad({3}, {.mode = std::bit_cast<weft::pad_mode>(std::uint8_t{9})}))
          == "invalid_argument, weft::pad: 9 is not a pad_mode");
    CHECK(verdict_of(infer::pad({3}, {.low = {-2}, .high = {-2}}))
          == "invalid_argument, weft::pad: low [-2] and high [-2] crop more than axis 0 of shape [3] has");
    CHECK(verdict_of(infer::pad({3}, {.high = {INT64_MAX}}))
          == "too_large, weft::pad: low [0], high [9223372036854775807] and interior [0] make axis 0 of shape [3] "
             "overflow");
    CHECK(verdict_of(infer::pad({0}, {.high = {2}, .mode = weft::pad_mode::wrap}))
          == "invalid_argument, weft::pad: low [0] and high [2] leave axis 0 of shape [0] no element to pad with");
}

TEST_CASE("dimension numbers that break StableHLO's constraints are refused")
{
    // A valid gather of rows from each of two batches, with one field changed.
    const auto with = [](auto weft::gather_dims::* field, const auto& value, const dims& x = {2, 5, 4}) {
        weft::gather_dims numbers{{2}, {1}, {1}, 2, {1, 1, 4}, {0}, {0}};
        numbers.*field = value;
        return verdict_of(infer::gather(x, {2, 3, 1}, numbers));
    };
    using g = weft::gather_dims;
    CHECK(with(&g::index_vector_dim, -1) == "accepted");
    CHECK(with(&g::index_vector_dim, 4)
          == "axis_out_of_range, weft::gather: index_vector_dim 4 is out of range for indices of shape [2, 3, 1]");
    CHECK(with(&g::offset_dims, dims{3})
          == "axis_out_of_range, weft::gather: axis 3 in offset_dims [3] is out of range for rank 3");
    CHECK(with(&g::offset_dims, dims{3, 2}) == "invalid_argument, weft::gather: offset_dims [3, 2] is not sorted");
    CHECK(with(&g::offset_dims, dims{})
          == "rank_mismatch, weft::gather: offset_dims [], collapsed_slice_dims [1] and operand_batching_dims [0] do "
             "not add up to the rank of shape [2, 5, 4]");
    CHECK(with(&g::start_index_map, dims{1, 2})
          == "shape_mismatch, weft::gather: start_index_map [1, 2] has 2 entries, but indices of shape [2, 3, 1] with "
             "index_vector_dim 2 have vectors of 1");
    CHECK(with(&g::start_index_map, dims{0})
          == "invalid_argument, weft::gather: start_index_map and operand_batching_dims both name axis 0");
    CHECK(with(&g::start_indices_batching_dims, dims{2})
          == "invalid_argument, weft::gather: start_indices_batching_dims [2] names index_vector_dim");
    CHECK(with(&g::start_indices_batching_dims, dims{1})
          == "shape_mismatch, weft::gather: batching axis 0 of shape [2, 5, 4] differs from axis 1 of the indices' [2, "
             "3, 1]");
    CHECK(with(&g::slice_sizes, dims{1, 1, 5})
          == "shape_mismatch, weft::gather: slice_sizes [1, 1, 5] does not fit in shape [2, 5, 4]");
    CHECK(with(&g::slice_sizes, dims{1, 3, 4})
          == "invalid_argument, weft::gather: slice_sizes [1, 3, 4] must be 1 on collapsed or batching axis 1");
    CHECK(with(&g::slice_sizes, dims{1, 0, 4}, {2, 0, 4})
          == "invalid_argument, weft::gather: slice_sizes [1, 0, 4] must be 1 on collapsed or batching axis 1");
    CHECK(with(&g::slice_sizes, dims{1, 0, 0}) == "accepted");

    const weft::scatter_dims rows{
        .update_window_dims = {1}, .inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}};
    CHECK(verdict_of(infer::scatter({5, 4}, {2, 1}, {3, 4}, rows))
          == "shape_mismatch, weft::scatter: updates has shape [3, 4], but needs [2, 4], or less on update_window_dims "
             "[1]");
    CHECK(
        verdict_of(infer::scatter({5, 4}, {2, 1}, {2}, rows))
        == "rank_mismatch, weft::scatter: updates has shape [2], but needs [2, 4], or less on update_window_dims [1]");
}

TEST_CASE("indices and conditions of the wrong shape are refused")
{
    CHECK(verdict_of(infer::take_along_axis({3, 3}, {3}, 0))
          == "rank_mismatch, weft::take_along_axis: indices have shape [3], but need the rank of shape [3, 3]");
    CHECK(verdict_of(infer::put_along_axis({1, 3}, {2, 3}, {2, 3}, 1))
          == "shape_mismatch, weft::put_along_axis: indices of shape [2, 3] exceed shape [1, 3] on axis 0");
    CHECK(verdict_of(infer::put({3, 4}, {2}, {3, 4}, 0))
          == "shape_mismatch, weft::put: updates of shape [3, 4] does not broadcast to [2, 4]");
    CHECK(verdict_of(infer::gather_nd({3}, {}))
          == "rank_mismatch, weft::gather_nd: indices need a last axis that holds the index vectors");
    CHECK(verdict_of(infer::gather_nd({3, 3}, {3, 1}, 2))
          == "invalid_argument, weft::gather_nd: batch_dims 2 does not suit shape [3, 3] and indices of shape [3, 1]");
    CHECK(verdict_of(infer::gather_nd({3, 3}, {2, 1}, 1))
          == "shape_mismatch, weft::gather_nd: batch axis 0 differs in shape [3, 3] and the indices' [2, 1]");
    CHECK(
        verdict_of(infer::scatter_nd({3}, {4, 2}, {4}))
        == "shape_mismatch, weft::scatter_nd: index vectors of 2 entries are too long for shape [3] with batch_dims 0");
    CHECK(verdict_of(infer::compress({4}, {2, 2}, 1))
          == "rank_mismatch, weft::compress: the condition has shape [2, 2], but must be 1-D");
    CHECK(verdict_of(infer::compress({4}, {4}, 1, -2))
          == "axis_out_of_range, weft::compress: axis -2 is out of range for rank 1");
    CHECK(verdict_of(infer::compress({4}, {2}, 3))
          == "invalid_argument, weft::compress: 3 of 2 entries cannot be kept");
}

TEST_CASE("wrong pool attributes are refused")
{
    const auto pool = [](const weft::pool_options& options) { return verdict_of(infer::max_pool({1, 1, 5}, options)); };
    CHECK(verdict_of(infer::average_pool({5, 5}, {.kernel_shape = {2}}))
          == "rank_mismatch, weft::average_pool: shape [5, 5] is not [N, C, spatial...]");
    CHECK(verdict_of(infer::max_pool_with_indices({1, 1, 3, 0}, {.kernel_shape = {1, 1}}))
          == "invalid_argument, weft::max_pool_with_indices: spatial axis 3 of shape [1, 1, 3, 0] is empty");
    CHECK(pool({.kernel_shape = {2, 2}})
          == "rank_mismatch, weft::max_pool: kernel_shape [2, 2] has 2 entries, but needs 1: shape [1, 1, 5] is taken "
             "as [N, C, spatial...]");
    CHECK(pool({.kernel_shape = {0}}) == "invalid_argument, weft::max_pool: kernel_shape [0] has an entry below 1");
    CHECK(pool({.kernel_shape = {7}, .pads = {1, 0}})
          == "invalid_argument, weft::max_pool: a window that spans 7 does not fit axis 2 of shape [1, 1, 5] with pads "
             "1 and 0");
    CHECK(pool({.kernel_shape = {2}, .strides = {0}})
          == "invalid_argument, weft::max_pool: strides [0] has an entry below 1");
    CHECK(pool({.kernel_shape = {2}, .dilations = {0}})
          == "invalid_argument, weft::max_pool: dilations [0] has an entry below 1");
    CHECK(pool({.kernel_shape = {2}, .pads = {1}})
          == "rank_mismatch, weft::max_pool: pads [1] has 1 entries, but needs 2");
    CHECK(pool({.kernel_shape = {2}, .pads = {0, -1}})
          == "invalid_argument, weft::max_pool: pads [0, -1] has an entry below 0");
    CHECK(pool({.kernel_shape = {2}, .pads = {1, 0}, .auto_pad = weft::auto_pad::same_upper})
          == "invalid_argument, weft::max_pool: pads [1, 0] cannot be given together with auto_pad");
    CHECK(pool({.kernel_shape = {2}, .auto_pad = std::bit_cast<weft::auto_pad>(std::uint8_t{7})})
          == "invalid_argument, weft::max_pool: 7 is not an auto_pad");
    CHECK(pool({.kernel_shape = {2}, .storage_order = -1})
          == "invalid_argument, weft::max_pool: storage_order is -1, but must be 0 or 1");
    CHECK(pool({.kernel_shape = {huge}, .dilations = {huge}})
          == "too_large, weft::max_pool: kernel_shape [1099511627776], dilations [1099511627776] and pads [0, 0] "
             "overflow");
    CHECK(pool({.kernel_shape = {2}, .pads = {INT64_MAX, 2}})
          == "too_large, weft::max_pool: kernel_shape [2], dilations [1] and pads [9223372036854775807, 2] overflow");
    CHECK(pool({.kernel_shape = {2}, .pads = {INT64_MAX - 2, 0}})
          == "too_large, weft::max_pool: extent 5 with pads 9223372036854775805 and 0 overflows");
    CHECK(verdict_of(infer::max_unpool({1, 1, 2}, {1, 1, 3}, {.kernel_shape = {2}}))
          == "shape_mismatch, weft::max_unpool: indices has shape [1, 1, 3], but needs [1, 1, 2]");
    CHECK(verdict_of(infer::max_unpool({1, 1, 2}, {1, 1, 2}, {.kernel_shape = {2}}, {1, 2, 4}))
          == "shape_mismatch, weft::max_unpool: output_shape [1, 2, 4] and values of shape [1, 1, 2] differ in N or C");
}

TEST_CASE("columns that do not match their image are refused")
{
    const auto fold = [](const weft::patch_options& options) {
        return verdict_of(infer::col2im({1, 3, 2}, {4}, options));
    };
    CHECK(fold({.block_shape = {3}}) == "accepted");
    CHECK(fold({.block_shape = {2}})
          == "shape_mismatch, weft::col2im: columns have shape [1, 3, 2], but 3 is no multiple of the 2 taps of "
             "block_shape [2]");
    CHECK(fold({.block_shape = {3}, .pads = {1, 0}})
          == "shape_mismatch, weft::col2im: columns have shape [1, 3, 2], but image_shape [4] has 3 blocks");
    CHECK(fold({.block_shape = {0}}) == "invalid_argument, weft::col2im: block_shape [0] has an entry below 1");
    CHECK(fold({.block_shape = {3}, .strides = {0}})
          == "invalid_argument, weft::col2im: strides [0] has an entry below 1");
    CHECK(fold({.block_shape = {3}, .dilations = {-2}})
          == "invalid_argument, weft::col2im: dilations [-2] has an entry below 1");
    CHECK(fold({.block_shape = {3}, .pads = {1, -1}})
          == "invalid_argument, weft::col2im: pads [1, -1] has an entry below 0");
    CHECK(fold({.block_shape = {3}, .pads = {0}})
          == "rank_mismatch, weft::col2im: pads [0] has 1 entries, but needs 2");
    CHECK(verdict_of(infer::col2im({3, 2}, {4}, {.block_shape = {3}}))
          == "rank_mismatch, weft::col2im: columns have shape [3, 2], not [N, C * taps, blocks]");
    CHECK(verdict_of(infer::col2im({1, 3, 2}, {-4}, {.block_shape = {3}}))
          == "invalid_argument, weft::col2im: image_shape [-4] has an entry below 0");
    CHECK(verdict_of(infer::col2im({1, 3, 2}, {1, 1, 4}, {.block_shape = {3}}))
          == "rank_mismatch, weft::col2im: image_shape [1, 1, 4] and block_shape [3] must each list the spatial axes, "
             "without N and C");
    CHECK(verdict_of(infer::im2col({4, 4}, {.block_shape = {3}}))
          == "rank_mismatch, weft::im2col: shape [4, 4] is not [N, C, spatial...]");
    CHECK(
        verdict_of(infer::im2col({1, 1 << 24, 2}, {.block_shape = {huge}}))
        == "too_large, weft::im2col: the columns of shape [1, 16777216, 2] with block_shape [1099511627776] overflow");
}

TEST_CASE("plans that cannot be made are refused")
{
    using weft::direction;
    const weft::pool_options pairs{.kernel_shape = {2}};
    CHECK(verdict_of(infer::pool_input_shape({1, 1, 2}, {.kernel_shape = {3}, .pads = {2, 2}}))
          == "invalid_argument, weft::pool_input_shape: no input gives axis 2 of output [1, 1, 2] with kernel_shape "
             "[3] and pads [2, 2]");
    CHECK(verdict_of(infer::pool_input_shape({1, 1, huge}, {.kernel_shape = {2}, .strides = {huge}}))
          == "too_large, weft::pool_input_shape: the input for axis 2 of output [1, 1, 1099511627776] overflows");
    CHECK(verdict_of(infer::pool_cost({1, 1, 2 * huge}, {.kernel_shape = {huge}}))
          == "too_large, weft::pool_cost: the cost of kernel_shape [1099511627776] on shape [1, 1, 2199023255552] "
             "overflows");
    CHECK(WEFT_REFUSAL(infer::pool_cost({1, 1, 4}, pairs)->cycles(0))
          == "invalid_argument, weft::pool_cost: compares_per_cycle is 0, but must be positive");
    CHECK(WEFT_REFUSAL(infer::pool_cost({1, 1, 4}, pairs)->cycles(1e-30))
          == "too_large, weft::pool_cost: the cycles for 3 compares overflow");
    CHECK(verdict_of(infer::pool_for_ratio({1, 1, 4}, direction::forward, std::nan("")))
          == "invalid_argument, weft::pool_for_ratio: the ratio is nan, but must be positive");
    CHECK(verdict_of(infer::pool_for_ratio({1, 1, 4}, std::bit_cast<direction>(std::uint8_t{7}), 1))
          == "invalid_argument, weft::pool_for_ratio: 7 is not a direction");
    CHECK(verdict_of(infer::pool_for_ratio({1, 1, 4}, direction::forward, 1e30))
          == "too_large, weft::pool_for_ratio: axis 2 of shape [1, 1, 4] times the ratio overflows");
    CHECK(verdict_of(infer::pool_partition({1, 1, 4}, pairs, 0))
          == "invalid_argument, weft::pool_partition: parts is 0, but must be at least 1");
    CHECK(verdict_of(infer::pool_partition({huge, 1, 4}, pairs, huge))
          == "too_large, weft::pool_partition: 1099511627776 tiles are above the limit of 1048576");
    CHECK(WEFT_REFUSAL(infer::pool_partition({1, 1, 4}, pairs, 1)->front().whole_index(4))
          == "index_out_of_range, weft::pool_partition: index 4 is outside a tile of shape [1, 1, 4]");
}

TEST_SUITE_END();
}  // namespace support
