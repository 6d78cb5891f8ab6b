// Tensors as weft meets them: at some address, in some layout, perhaps against a page that must not be touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "support/choices.hpp"
#include "support/tensor.hpp"

namespace support
{
/// Which end of a block of memory lies against a protected page.
enum class fence : std::uint8_t
{
    none,
    before,
    after
};

/// A block of memory, filled with a pattern, that can tell whether it was written to.
class memory
{
public:
    memory(std::size_t size, fence side);
    memory(const memory&) = delete;
    memory& operator=(const memory&) = delete;
    ~memory();

    std::span<std::byte> bytes() const { return bytes_; }

    void remember() { remembered_.assign(bytes_.begin(), bytes_.end()); }
    bool is_as_remembered() const;

private:
    std::vector<std::byte> heap_;
    std::span<std::byte> mapping_;
    std::span<std::byte> bytes_;
    std::vector<std::byte> remembered_;
};

/// Where the elements of a tensor lie.
struct strided
{
    std::size_t rank() const { return shape.size(); }

    tensor read() const;
    void write(const tensor& values) const;

    const element* type;
    dims shape;
    dims strides;  ///< in elements
    std::byte* origin;
};

struct placed : strided
{
    /// In a block of its own that it fills from end to end, apart from `margin` elements on each side.
    placed(const element& element_type, const dims& extents, const dims& steps, fence side, i64 margin = 0);

    /// In `shared`, after its first `skipped` elements.
    placed(const element& element_type, const dims& extents, const dims& steps, std::shared_ptr<memory> shared,
           i64 skipped);

    std::shared_ptr<memory> block;
};

/// The elements from a layout's lowest address to its highest.
i64 reach_of(const dims& shape, const dims& strides);

/// Strides without gaps. `order` lists the axes from the slowest to the fastest.
dims dense_strides(const dims& shape, const dims& order);

/// Row-major, column-major, channels-last or permuted, and perhaps reversed, padded or strided as well.
dims writable_strides(choices& source, const dims& shape);

/// As `writable_strides`, or a layout in which elements share addresses.
dims readable_strides(choices& source, const dims& shape);
}  // namespace support
