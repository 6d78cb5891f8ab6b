#include "support/placed.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace support
{
namespace
{
/// Calls `visit(address, number)` for each element of `x`, in row-major order.
template <class Visit>
void for_each_address(const strided& x, const Visit& visit)
{
    if (count_of(x.shape) == 0) return;
    const i64 width = to_i64(x.type->width);
    const i64 length = x.rank() == 0 ? 1 : x.shape.back();
    const i64 step = x.rank() == 0 ? 0 : x.strides.back();
    i64 next = 0;
    for_each_index(without(x.shape, {x.rank() - 1}), [&](const dims& row) {
        i64 first = 0;
        for (std::size_t a = 0; a < row.size(); ++a) first += row[a] * x.strides[a];
        for (i64 i = 0; i < length; ++i) visit(x.origin + (first + i * step) * width, next++);
    });
}

dims axis_order(choices& source, std::size_t rank)
{
    dims order = iota(rank);
    switch (source.below(6))
    {
    case 3: std::reverse(order.begin(), order.end()); return order;
    case 4: return rank < 2 ? order : joined(without(order, {1}), {1});
    case 5: return source.permutation(rank);
    default: return order;
    }
}

// `guarded` maps `usable` bytes between two pages that may not be touched.
#if defined(_WIN32)
std::size_t page_size() { return 4096; }

std::span<std::byte> guarded(std::size_t usable)
{
    const std::size_t size = usable + 2 * page_size();
    auto* const start = static_cast<std::byte*>(VirtualAlloc(nullptr, size, MEM_RESERVE, PAGE_NOACCESS));
    if (start == nullptr
        || (usable > 0 && VirtualAlloc(start + page_size(), usable, MEM_COMMIT, PAGE_READWRITE) == nullptr))
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), "VirtualAlloc");
    return {start, size};
}

void unmap(std::span<std::byte> mapping) { VirtualFree(mapping.data(), 0, MEM_RELEASE); }
#else
std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::span<std::byte> guarded(std::size_t usable)
{
    const std::size_t size = usable + 2 * page_size();
    auto* const start = static_cast<std::byte*>(mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (start == MAP_FAILED || (usable > 0 && mprotect(start + page_size(), usable, PROT_READ | PROT_WRITE) != 0))
        throw std::system_error(errno, std::generic_category(), "mmap");
    return {start, size};
}

void unmap(std::span<std::byte> mapping) { munmap(mapping.data(), mapping.size()); }
#endif
}  // namespace

memory::memory(std::size_t size, fence side)
{
    if (side == fence::none)
    {
        heap_.resize(size);
        bytes_ = heap_;
    }
    else
    {
        const std::size_t page = page_size();
        const std::size_t usable = (size + page - 1) / page * page;
        mapping_ = guarded(usable);
        bytes_ = mapping_.subspan(page + (side == fence::after ? usable - size : 0), size);
    }
    std::fill(bytes_.begin(), bytes_.end(), std::byte{0x5a});
}

memory::~memory()
{
    if (!mapping_.empty()) unmap(mapping_);
}

bool memory::is_as_remembered() const
{
    return bytes_.empty() || std::memcmp(bytes_.data(), remembered_.data(), bytes_.size()) == 0;
}

placed::placed(const element& element_type, const dims& extents, const dims& steps, fence side, i64 margin)
    : placed(element_type, extents, steps,
             std::make_shared<memory>(to_size(reach_of(extents, steps) + 2 * margin) * element_type.width, side),
             margin)
{
}

placed::placed(const element& element_type, const dims& extents, const dims& steps, std::shared_ptr<memory> shared,
               i64 skipped)
    : strided{&element_type, extents, steps, shared->bytes().data()}, block(std::move(shared))
{
    if (count_of(shape) > 0)
        for (std::size_t a = 0; a < rank(); ++a) skipped -= std::min<i64>(strides[a], 0) * (shape[a] - 1);
    origin += to_size(skipped) * type->width;
}

tensor strided::read() const
{
    tensor values(*type, shape);
    for_each_address(*this, [&](const std::byte* address, i64 i) { values.copy_element(values.at(i), address); });
    return values;
}

void strided::write(const tensor& values) const
{
    for_each_address(*this, [&](std::byte* address, i64 i) { values.copy_element(address, values.at(i)); });
}

i64 reach_of(const dims& shape, const dims& strides)
{
    if (count_of(shape) == 0) return 0;
    i64 reach = 1;
    for (std::size_t a = 0; a < shape.size(); ++a) reach += std::abs(strides[a]) * (shape[a] - 1);
    return reach;
}

dims dense_strides(const dims& shape, const dims& order)
{
    dims strides = dims::filled(shape.size(), 1);
    if (count_of(shape) == 0) return strides;
    i64 stride = 1;
    for (std::size_t i = order.size(); i-- > 0;)
    {
        strides[to_size(order[i])] = stride;
        stride *= shape[to_size(order[i])];
    }
    return strides;
}

dims writable_strides(choices& source, const dims& shape)
{
    const dims order = axis_order(source, shape.size());
    if (shape.empty() || count_of(shape) == 0) return dense_strides(shape, order);
    const auto fastest_or_any = [&] {
        return to_size(source.one_in(2) ? order[source.below(order.size())] : order.back());
    };

    // The tensor is a slice of a dense one of shape `whole`.
    dims whole = shape;
    dims steps = dims::filled(shape.size(), 1);
    if (source.one_in(6))
    {
        const std::size_t axis = fastest_or_any();
        steps[axis] = source.between(2, 5);
        whole[axis] *= steps[axis];
    }
    if (source.one_in(5))
    {
        const std::size_t axis = fastest_or_any();
        whole[axis] += source.between(1, 3);
    }
    if (source.one_in(4))
        for (i64& step : steps) step *= source.among({-1, 1});

    dims strides = dense_strides(whole, order);
    for (std::size_t a = 0; a < shape.size(); ++a) strides[a] *= steps[a];
    return strides;
}

dims readable_strides(choices& source, const dims& shape)
{
    if (source.one_in(30)) return source.list(shape.size(), -5, 5);
    dims strides = writable_strides(source, shape);
    if (source.one_in(15))
        for (i64& stride : strides) stride *= source.between(0, 1);
    return strides;
}
}  // namespace support
