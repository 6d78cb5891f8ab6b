// The rule for map_tiles, and the part of each input that a tile of its result needs.
#pragma once

#include <string>

#include "weft/infer/checker.hpp"
#include "weft/infer/region.hpp"

namespace weft
{
/// How the tiles of `map_tiles` match.
struct tile_options
{
    dims window{};       ///< on each axis, the inputs that one output reads; by default 1
    dims whole_axes{};   ///< never split, so each input has its own extent there
    dims whole_sizes{};  ///< the result's extents on those; by default the first input's, less the window
    std::string name{};  ///< for `explain` and errors
};
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
struct tiling_rule
{
    dims shape;
    dims halo;  ///< how much longer an input is than the result, on each axis that can be split
    dims whole_axes;

    /// The shape to which an input is broadcast.
    constexpr dims widened(const dims& input) const
    {
        dims wide = shape;
        for (std::size_t axis = 0; axis < wide.size(); ++axis) wide[axis] += halo[axis];
        for (const index axis : whole_axes) wide[at(axis)] = input[at(axis)];
        return wide;
    }

    constexpr region input_region(const dims& input, region box) const noexcept
    {
        for (std::size_t axis = 0; axis < box.size(); ++axis) box[axis].count += halo[axis];
        for (const index axis : whole_axes) box[at(axis)] = {0, input[at(axis)]};
        return box;
    }
};

constexpr tiling_rule matched_tiles(checker& check, std::span<const dims> inputs, const tile_options& options)
{
    if (inputs.empty()) return check.fail(invalid_argument, "there is no input");
    const std::size_t rank = inputs[0].size();
    tiling_rule rule{inputs[0], dims::filled(rank, 0), check.axes("whole_axes", options.whole_axes, rank)};
    const defaulted_list window = check.or_default("window", options.window, rank, 1, 1);
    const defaulted_list sizes = check.or_default("whole_sizes", options.whole_sizes, options.whole_axes.size(), 0, 0);
    const axis_set whole(rule.whole_axes);
    for (const dims& input : inputs)
    {
        if (!check.shape(input)) return {};
        if (input.size() != rank)
            return check.fail(rank_mismatch, "inputs of shapes {} and {} differ in rank", {inputs[0], input});
        for (std::size_t axis = 0; axis < rank; ++axis)
        {
            if (whole.has(axis) || input[axis] == 1) continue;
            if (const index known = std::exchange(rule.shape[axis], input[axis]); known != 1 && known != input[axis])
                return check.fail(shape_mismatch,
                                  "inputs have extents {} and {} on axis {}, which is not in whole_axes",
                                  {known, input[axis], axis});
        }
    }
    for (std::size_t axis = 0; axis < rank; ++axis)
    {
        if (window[axis] > larger(rule.shape[axis], 1))
            return check.fail(invalid_argument, "window {} is longer than the inputs' extent {} on axis {}",
                              {options.window, rule.shape[axis], axis});
        rule.shape[axis] -= window[axis] - 1;
        if (!whole.has(axis)) rule.halo[axis] = window[axis] - 1;
    }
    for (std::size_t i = 0; sizes.is_given && i < rule.whole_axes.size(); ++i)
        rule.shape[at(rule.whole_axes[i])] = sizes[i];
    check.shape(rule.shape);
    return rule;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> map_tiles(const tile_options& options, std::initializer_list<dims> inputs)
{
    return detail::inferred("map_tiles", {}, [&](detail::checker& check) {
        return matched_tiles(check, {inputs.begin(), inputs.size()}, options).shape;
    });
}
}  // namespace weft::infer::inline WEFT_ISA
