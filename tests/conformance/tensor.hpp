// Tensors of a run-time element type, as the case files hold them, and their comparison.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/dims.hpp>
#include <weft/core/dtype.hpp>

namespace conformance
{
struct tensor
{
    weft::dtype type{};
    weft::dims shape;
    std::vector<std::byte> bytes;  ///< row-major
};

/// Throws if the cases have no such name for a type.
weft::dtype dtype_named(std::string_view name);

/// The tensor that a case spells as {dtype, shape, hex}. Throws if the three do not fit together.
tensor decode(std::string_view type, const weft::dims& shape, std::string_view hex);

std::size_t element_count(const weft::dims& shape);

/// Throws, naming the first difference, unless `got` is `want`: bit for bit, or with floats within `tolerance` and
/// integers within `slack`.
void require_equal(const tensor& got, const tensor& want, std::optional<double> tolerance, double slack);
}  // namespace conformance
