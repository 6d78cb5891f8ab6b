#include "conformance/placement.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "conformance/failure.hpp"

namespace conformance
{
namespace
{
constexpr std::size_t widest_vector = 64;
constexpr std::size_t guard_size = 2 * widest_vector;

std::size_t alignment_of(weft::dtype type)
{
    return weft::dispatch(type, []<class T>(std::type_identity<T>) { return alignof(T); });
}

/// The bytes vary with their place, so that a stray copy from one gap to another shows too.
std::vector<std::byte> guard_bytes(std::size_t count)
{
    std::vector<std::byte> bytes(count);
    for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<std::byte>(0x41 + i % 59);
    return bytes;
}
}  // namespace

placement::placement(const tensor& source, const layout& how)
    : type_(source.type), shape_(source.shape), strides_(source.shape)
{
    const std::size_t rank = shape_.size();
    std::int64_t stride = 1;
    std::int64_t farthest = 0;
    for (std::size_t i = 0; i < rank; ++i)
    {
        const std::size_t axis = how.column_major ? i : rank - 1 - i;
        const std::int64_t extent = std::max<std::int64_t>(shape_[axis], 1);
        strides_[axis] = how.reversed ? -stride : stride;
        farthest += (extent - 1) * stride;
        stride = stride * extent + (how.padded ? 3 : 0);
    }

    const std::size_t size = weft::size_of(type_);
    const std::size_t reach = element_count(shape_) == 0 ? 0 : static_cast<std::size_t>(farthest) * size;
    memory_ = guard_bytes(guard_size + 2 * widest_vector + reach + size + guard_size);
    const std::size_t past_boundary = reinterpret_cast<std::uintptr_t>(memory_.data()) % widest_vector;
    const std::size_t lowest = guard_size + widest_vector - past_boundary + (how.padded ? alignment_of(type_) : 0);
    origin_ = how.reversed ? lowest + reach : lowest;

    if (!source.bytes.empty())
    {
        const std::vector<std::size_t> places = offsets();
        for (std::size_t i = 0; i < places.size(); ++i) std::memcpy(&memory_[places[i]], &source.bytes[i * size], size);
    }
    initial_ = memory_;
}

tensor placement::read() const
{
    const std::size_t size = weft::size_of(type_);
    const std::vector<std::size_t> places = offsets();
    tensor elements{type_, shape_, std::vector<std::byte>(places.size() * size)};
    std::vector<std::byte> expected = initial_;
    for (std::size_t i = 0; i < places.size(); ++i)
    {
        std::memcpy(&elements.bytes[i * size], &memory_[places[i]], size);
        std::memcpy(&expected[places[i]], &memory_[places[i]], size);
    }
    if (memory_ != expected) throw failure("a guard byte was overwritten");
    return elements;
}

std::vector<std::size_t> placement::offsets() const
{
    if (element_count(shape_) == 0) return {};
    const auto size = static_cast<std::int64_t>(weft::size_of(type_));
    std::vector<std::size_t> places{origin_};
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
    {
        std::vector<std::size_t> finer;
        for (const std::size_t place : places)
            for (std::int64_t i = 0; i < shape_[axis]; ++i)
                finer.push_back(static_cast<std::size_t>(static_cast<std::int64_t>(place) + i * strides_[axis] * size));
        places = std::move(finer);
    }
    return places;
}
}  // namespace conformance
