// A tensor laid out in memory in one of several ways, with guard bytes everywhere around its elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "conformance/tensor.hpp"

namespace conformance
{
struct layout
{
    std::string_view name;
    bool column_major = false;
    bool reversed = false;  ///< every stride is negative
    bool padded = false;    ///< rows have gaps between them, and start off any vector boundary
};

inline constexpr layout layouts[] = {
    {.name = "row-major"},
    {.name = "column-major", .column_major = true},
    {.name = "padded, unaligned", .padded = true},
    {.name = "reversed, padded, unaligned", .reversed = true, .padded = true},
};

class placement
{
public:
    /// Lays out the elements of `source`. If it has no bytes yet, they look like guard bytes.
    placement(const tensor& source, const layout& how);

    // A copy's memory would be aligned differently.
    placement(const placement&) = delete;
    placement& operator=(const placement&) = delete;

    weft::dtype type() const { return type_; }
    const weft::dims& shape() const { return shape_; }
    const weft::dims& strides() const { return strides_; }
    void* origin() { return &memory_[origin_]; }

    /// The elements as they are now. Throws if a guard byte has changed.
    tensor read() const;

    bool unchanged() const { return memory_ == initial_; }

private:
    /// Where each element starts in `memory_`, in row-major order.
    std::vector<std::size_t> offsets() const;

    weft::dtype type_;
    weft::dims shape_;
    weft::dims strides_;
    std::size_t origin_ = 0;
    std::vector<std::byte> memory_;
    std::vector<std::byte> initial_;
};
}  // namespace conformance
