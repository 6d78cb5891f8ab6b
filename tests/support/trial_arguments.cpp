// How a trial makes up shapes, attributes and tensors.
#include <algorithm>
#include <array>

#include "support/trial.hpp"

namespace support
{
namespace
{
void store_random(choices& values, const element& type, std::byte* place, content kind, std::size_t rarity)
{
    const auto whole = [&] { return static_cast<double>(values.between(type.is_signed ? -6 : 0, 9)); };
    const auto fraction = [&] { return static_cast<double>(values.below(1U << 30)) * 0x1p-30; };
    const bool rare = kind != content::whole && kind != content::fractions && values.one_in(rarity);
    if (kind == content::flags) type.store(place, rare ? 0 : 1);
    else if (kind == content::units)
        type.store(place, std::array<number, 4>{1, -1, {0, 1}, {0, -1}}.at(values.below(type.is_complex ? 4 : 2)));
    else if (kind == content::fractions) type.store(place, number{fraction(), type.is_complex ? fraction() : 0});
    else if (type.is_complex) type.store(place, number{whole(), whole()});
    else if (kind == content::extremes && rare) type.store_extreme(place, values.below(extreme_count));
    else if (kind == content::unbounded && rare)
        type.store_extreme(place, values.among({least, greatest, not_a_number}));
    else if (kind == content::lowest && !rare) type.store_extreme(place, least);
    else type.store(place, whole());
}
}  // namespace

tensor random_tensor(choices& source, const element& type, const dims& shape, content kind)
{
    // One choice seeds all the values, so that a fuzzer's input is spent on shapes and attributes.
    seeded_choices values(source.below(1U << 16));
    tensor x(type, shape);
    const bool is_floating = !type.is_integer && type.load != nullptr;
    if (source.wants_finite() && is_floating && kind != content::fractions && kind != content::units)
        kind = content::whole;
    if (kind == content::bits && &type != &element_of<bool>)
    {
        for (std::size_t i = 0; i < x.bytes.size(); i += sizeof(std::size_t))
        {
            const std::size_t word = values.below(SIZE_MAX);
            std::memcpy(&x.bytes[i], &word, std::min(sizeof word, x.bytes.size() - i));
        }
        return x;
    }
    const auto rarity = source.among<std::size_t>({2, 10, 300});
    for (i64 i = 0; i < x.count(); ++i)
        store_random(values, type, x.at(i), kind == content::bits ? content::flags : kind, rarity);
    if (kind == content::flags && source.one_in(2))
        for (std::byte& flag : x.bytes) flag ^= std::byte{1};
    return x;
}

std::size_t trial::rank(std::size_t least, std::size_t most)
{
    if (limits_.large) least = std::max<std::size_t>(least, 1);
    else if (one_in(60)) return least + 9;
    return least + below(most - least + 1);
}

i64 trial::extent()
{
    switch (below(8))
    {
    case 0:
    case 1: return between(1, 4);
    case 2:
    case 3: return between(2, 17);
    case 4: return between(1, 70);
    case 5: return between(1, 300);
    case 6: return i64{1} << between(1, 8);
    default: return limits_.large || !one_in(4) ? 1 : 0;
    }
}

dims trial::shape(std::size_t rank, const element& type, i64 growth)
{
    // The reference's time goes by elements, not bytes.
    const i64 most = std::max<i64>(std::min<i64>(limits_.bytes / to_i64(type.width), i64{1} << 19) / growth, 4);
    dims extents;
    while (extents.size() < rank) extents.push_back(extent());
    if (rank == 0) return extents;

    // An empty tensor counts as if its zeros were ones, since an operation may replace them.
    const auto size = [&] {
        wide product = 1;
        for (const i64 n : extents) product *= std::max<i64>(n, 1);
        return product;
    };
    const std::size_t free_axes = limits_.last_extent == 0 ? rank : rank - 1;
    if (free_axes < rank) extents.back() = limits_.last_extent;
    for (std::size_t a = below(rank); free_axes > 0 && size() > std::max(most, limits_.last_extent); ++a)
        extents[a % free_axes] = (extents[a % free_axes] + 1) / 2;
    const std::array growing{below(rank), below(rank)};
    for (std::size_t turn = 0; limits_.large && 3 * size() <= most; ++turn)
        extents[growing.at(turn % 2)] = 2 * extents[growing.at(turn % 2)] + between(0, 1);
    return extents;
}

i64 trial::spelled(std::size_t axis, std::size_t rank) { return to_i64(axis) - (one_in(3) ? to_i64(rank) : 0); }

dims trial::spelled(const dims& axes, std::size_t rank)
{
    dims spelling;
    for (const i64 axis : axes) spelling.push_back(spelled(to_size(axis), rank));
    return spelling;
}

dims trial::some_axes(std::size_t rank)
{
    const dims order = permutation(rank);
    return part(order, 0, below(rank + 1));
}

i64 trial::spoiled(i64 value)
{
    if (!one_in(3)) return one_in(2) && value > -1000 && value < 1000 ? value + among({1, -1}) : between(-3, 9);
    has_extreme_argument_ = true;
    const i64 huge = one_in(3) ? INT64_MAX - between(0, 2) : (i64{1} << among({40, 31, 32, 61, 62})) + between(-1, 1);
    return one_in(4) ? -huge - 1 : huge;
}

i64 trial::argument(const char* name, i64 value)
{
    if (spoils()) value = spoiled(value);
    note(std::string(name) + ' ' + std::to_string(value));
    return value;
}

dims trial::argument(const char* name, dims values)
{
    for (int faults = 0; faults < 3 && (faults == 0 ? spoils() : one_in(3)); ++faults)
    {
        if (values.empty() || one_in(8)) values.push_back(between(0, 3));
        else if (one_in(8)) values = part(values, 1, values.size());
        else
        {
            i64& entry = values[below(values.size())];
            entry = spoiled(entry);
        }
    }
    note(std::string(name) + ' ' + to_string(values));
    return values;
}

dims trial::spoiled_shape(const dims& shape)
{
    if (!spoils()) return shape;
    if (shape.empty() || one_in(4)) return joined(shape, {between(1, 2)});
    if (one_in(4)) return part(shape, 1, shape.size());
    dims other = shape;
    i64& changed = other[below(shape.size())];
    changed = std::max<i64>(changed + among({1, -1}), 0);
    return other;
}

placed trial::place(const char* name, const element& type, const dims& shape, const dims& strides)
{
    const i64 reach = reach_of(shape, strides);
    const bool shares = !tensors_.empty() && tensors_[0].type == &type && one_in(4);
    const i64 room = shares ? to_i64(tensors_[0].block->bytes().size() / type.width) - reach : -1;
    if (room >= 0) tensors_.emplace_back(type, shape, strides, tensors_[0].block, between(0, room));
    else if (limits_.fenced) tensors_.emplace_back(type, shape, strides, among({fence::after, fence::before}));
    else tensors_.emplace_back(type, shape, strides, fence::none, among<i64>({0, 1, 3, 64, reach}));

    const placed& made = tensors_.back();
    note(std::string(name) + ' ' + std::string(type.name) + to_string(shape) + " strides " + to_string(strides)
         + " at byte " + std::to_string(made.origin - made.block->bytes().data())
         + (room >= 0 ? " of the first tensor's block" : ""));
    return made;
}

placed trial::input(const char* name, const tensor& values)
{
    placed x = place(name, *values.type, values.shape, readable_strides(*this, values.shape));
    x.write(values);
    return x;
}

placed trial::input(const char* name, const element& type, const dims& shape, content kind)
{
    return input(name, random_tensor(*this, type, shape, kind));
}

placed trial::operand(const element& type, const dims& shape, content kind)
{
    placed x = place("operand", type, shape, writable_strides(*this, shape));
    x.write(random_tensor(*this, type, shape, kind));
    return x;
}

placed trial::destination(const element& type, const dims& shape)
{
    return place("destination", type, shape, writable_strides(*this, shape));
}

placed trial::indices(const element& type, const dims& shape, const dims& extents, std::size_t vector_axis, bool stray,
                      bool negative)
{
    stray = stray || spoils();
    tensor made(type, shape);
    seeded_choices bulk(below(1U << 16));
    choices& values = made.count() <= 16 ? static_cast<choices&>(*this) : bulk;
    const auto rarity = among<std::size_t>({3, 40});
    const bool from_end = negative && type.is_signed && one_in(2);
    const i64 largest = type.width == 1 ? 127 : 32767;
    const i64 inner =
        vector_axis < shape.size() ? static_cast<i64>(count_of(part(shape, vector_axis + 1, shape.size()))) : 1;
    for (i64 i = 0; i < made.count(); ++i)
    {
        i64 n = extents.empty() ? 1 : extents[to_size(i / inner) % extents.size()];
        if (type.width <= 2) n = std::min(n, largest);
        i64 index = values.between(from_end ? -n : 0, n - 1);
        const bool strays = stray && values.one_in(rarity);
        if (strays) index = values.among<i64>({n, -n - 1, -1, n + 1, -2, n + 256, i64{1} << 32});
        // A float index is truncated toward zero.
        const double beyond = type.is_integer ? 0 : values.among({0.0, 0.25, 0.75});
        type.store(made.at(i), static_cast<double>(index) + (index < 0 ? -beyond : beyond));
        if (strays && values.one_in(4))
            type.store_extreme(made.at(i), values.below(limits_.hostile ? extreme_count : not_a_number));
    }
    if (made.count() <= 16)
    {
        std::string listed = "indices are";
        for (i64 i = 0; i < made.count(); ++i) listed += ' ' + std::to_string(type.load(made.at(i)).real());
        note(listed);
    }
    return input("indices", made);
}
}  // namespace support
