// The tensor that references work on: row-major bytes of any element type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include <weft/core/dims.hpp>

#include "support/element.hpp"

namespace support
{
using i64 = std::int64_t;
using weft::dims;

/// A reference's verdict that the arguments are wrong.
struct refused : std::exception
{
    explicit refused(bool because_of_data = false) : by_data(because_of_data) {}

    bool by_data;  ///< the shapes are fine, so a shape rule cannot see it
};

/// A reference's verdict that the call is too much work to check.
struct too_big : std::exception
{
};

inline void require(bool condition)
{
    if (!condition) throw refused();
}

inline constexpr i64 most_elements = i64{1} << 23;

inline std::size_t to_size(i64 value) { return static_cast<std::size_t>(value); }
inline i64 to_i64(std::size_t value) { return static_cast<i64>(value); }

/// The product of the extents, or 2^63 if it is at least that.
wide count_of(const dims& shape);

/// Whether the bytes of any element type can be counted for this shape. As in NumPy, zero extents do not help.
bool is_countable(const dims& shape);

/// An extent worked out in wide arithmetic, which must be one that a tensor can have.
i64 extent_of(wide value);

/// `axis` counted from the start. It must be one of `rank` axes.
std::size_t axis_of(i64 axis, std::size_t rank);

/// The axes counted from the start. None may be there twice.
dims axes_of(const dims& axes, std::size_t rank);

bool contains(const dims& list, std::size_t value);
dims part(const dims& list, std::size_t first, std::size_t last);
dims joined(const dims& front, const dims& back);
dims with_inserted(const dims& list, std::size_t place, i64 value);

/// The entries of `list` at `places`, and those that are not.
dims picked(const dims& list, const dims& places);
dims without(const dims& list, const dims& places);

/// 0, 1, ... up to `count - 1`.
dims iota(std::size_t count);

/// The row-major number of the element at `index`.
inline i64 offset_of(const dims& index, const dims& shape)
{
    i64 offset = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) offset = offset * shape[axis] + index[axis];
    return offset;
}

/// Calls `visit(index)` for every index of `shape`, in row-major order.
template <class Visit>
void for_each_index(const dims& shape, const Visit& visit)
{
    dims index = dims::filled(shape.size(), 0);
    for (auto left = static_cast<i64>(count_of(shape)); left > 0; --left)
    {
        visit(static_cast<const dims&>(index));
        for (std::size_t axis = shape.size(); axis-- > 0 && ++index[axis] == shape[axis];) index[axis] = 0;
    }
}

struct tensor
{
    /// All zeros. A shape that no tensor can have is `refused`, and one past `most_elements` is `too_big`.
    tensor(const element& element_type, const dims& extents);

    std::size_t rank() const { return shape.size(); }
    i64 count() const { return to_i64(bytes.size() / type->width); }

    std::byte* at(i64 offset) { return bytes.data() + to_size(offset) * type->width; }
    const std::byte* at(i64 offset) const { return bytes.data() + to_size(offset) * type->width; }
    std::byte* at(const dims& index) { return at(offset_of(index, shape)); }
    const std::byte* at(const dims& index) const { return at(offset_of(index, shape)); }

    void copy_element(std::byte* to, const std::byte* from) const { std::memcpy(to, from, type->width); }

    const element* type;
    dims shape;
    std::vector<std::byte> bytes;
};

/// A tensor of `shape` whose element at each index `to` is `x`'s at `from`, as set by `locate(to, from)`.
template <class Locate>
tensor remap(const tensor& x, const dims& shape, const Locate& locate)
{
    tensor out(*x.type, shape);
    dims from = dims::filled(x.rank(), 0);
    i64 next = 0;
    for_each_index(shape, [&](const dims& to) {
        locate(to, from);
        out.copy_element(out.at(next++), x.at(from));
    });
    return out;
}

/// How alike two elements must be.
enum class match : std::uint8_t
{
    bits,
    values,     ///< any NaN matches any other, and +0 matches -0
    rounding,   ///< as `values`, give or take the rounding of a sum of positive terms
    resampling  ///< as `rounding` and that of a coordinate, and integers may differ by 1
};

/// Says where the tensors first differ, or nothing if they match.
std::string difference(const tensor& got, const tensor& want, match how);
}  // namespace support
