// Reductions by their definitions.
#include <cmath>
#include <cstring>
#include <functional>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
using term_list = std::vector<const std::byte*>;

/// Calls `reduce(result, terms)` for each result, with its terms in row-major order.
tensor for_each_result(const tensor& x, const dims& given, bool keeps_dims, const element& type,
                       const std::function<void(std::byte*, const term_list&)>& reduce)
{
    const dims axes = axes_of(given, x.rank());
    dims kept = x.shape;
    dims summed = dims::filled(x.rank(), 1);
    for (const i64 axis : axes) std::swap(kept[to_size(axis)], summed[to_size(axis)]);
    tensor out(type, keeps_dims ? kept : without(x.shape, axes));
    i64 next = 0;
    term_list terms;
    for_each_index(kept, [&](const dims& outer) {
        terms.clear();
        for_each_index(summed, [&](const dims& inner) {
            terms.push_back(x.at(offset_of(outer, x.shape) + offset_of(inner, x.shape)));
        });
        reduce(out.at(next++), terms);
    });
    return out;
}

bool is_nan(const element& type, const std::byte* value) { return std::isnan(type.load(value).real()); }

bool beats(const element& type, const std::byte* a, const std::byte* b, bool greatest)
{
    if (is_nan(type, a) || is_nan(type, b)) return !is_nan(type, b);
    if (!greatest) std::swap(a, b);
    return type.is_integer ? type.load_integer(a) > type.load_integer(b) : type.load(a).real() > type.load(b).real();
}

/// The low bits of a sum or a product of integers.
void store_wrapped(const element& type, std::byte* result, const element& given, const term_list& terms, bool adds)
{
    std::uint64_t total = adds ? 0 : 1;
    for (const std::byte* term : terms)
    {
        const auto value = static_cast<std::uint64_t>(given.load_integer(term));
        total = adds ? total + value : total * value;
    }
    std::memcpy(result, &total, type.width);
}
}  // namespace

tensor total(const tensor& x, const dims& axes, bool keeps_dims, totalling how, const element& type)
{
    return for_each_result(x, axes, keeps_dims, type, [&](std::byte* result, const term_list& terms) {
        if (type.is_integer) return store_wrapped(type, result, *x.type, terms, how == totalling::sum);
        number value = how == totalling::prod ? 1 : 0;
        for (const std::byte* term : terms)
            value = how == totalling::prod ? value * x.type->load(term) : value + x.type->load(term);
        type.store(result, how == totalling::mean ? value / static_cast<double>(terms.size()) : value);
    });
}

tensor extremum(const tensor& x, const dims& axes, bool keeps_dims, bool greatest)
{
    return for_each_result(x, axes, keeps_dims, *x.type, [&](std::byte* result, const term_list& terms) {
        x.type->store_extreme(result, greatest ? extreme::least : extreme::greatest);
        for (const std::byte* term : terms)
            if (beats(*x.type, term, result, greatest)) x.copy_element(result, term);
    });
}

tensor truth(const tensor& x, const dims& axes, bool keeps_dims, bool of_all)
{
    return for_each_result(x, axes, keeps_dims, element_of<bool>, [&](std::byte* result, const term_list& terms) {
        std::size_t count = 0;
        for (const std::byte* term : terms)
            if (x.type->load(term) != 0.0) ++count;
        element_functions<bool>::set(result, of_all ? count == terms.size() : count > 0);
    });
}

tensor best_place(const tensor& x, i64 axis, weft::ties tie, bool greatest)
{
    require(x.shape[axis_of(axis, x.rank())] > 0);
    return for_each_result(x, {axis}, false, element_of<i64>, [&](std::byte* result, const term_list& terms) {
        std::size_t best = 0;
        for (std::size_t i = 1; i < terms.size(); ++i)
            if (tie == weft::ties::first ? beats(*x.type, terms[i], terms[best], greatest)
                                         : !beats(*x.type, terms[best], terms[i], greatest))
                best = i;
        element_functions<i64>::set(result, to_i64(best));
    });
}
}  // namespace support::reference
