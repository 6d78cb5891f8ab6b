// Ordering, running totals and nonzero, one line or one element at a time.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
/// Calls `visit(first, step)` for each line of `shape` along `axis`, in row-major offsets.
template <class Visit>
void for_each_line(const dims& shape, std::size_t axis, const Visit& visit)
{
    if (count_of(shape) == 0) return;
    const auto step = static_cast<i64>(count_of(part(shape, axis + 1, shape.size())));
    for (i64 outer = 0; outer < count_of(part(shape, 0, axis)); ++outer)
        for (i64 inner = 0; inner < step; ++inner) visit(outer * shape[axis] * step + inner, step);
}

bool ranks_below(const element& type, const std::byte* a, const std::byte* b)
{
    if (type.is_integer) return type.load_integer(a) < type.load_integer(b);
    const double one = type.load(a).real();
    const double other = type.load(b).real();
    return std::isnan(other) ? !std::isnan(one) : one < other;
}

const element& cumsum_type(const element& type)
{
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every element is a global
    if (!type.is_integer) return type;
    return type.is_signed || &type == &element_of<bool> ? element_of<i64> : element_of<std::uint64_t>;
}
}  // namespace

std::pair<tensor, tensor> top_k(const tensor& x, i64 k, i64 given_axis, bool greatest)
{
    const std::size_t axis = axis_of(given_axis, x.rank());
    require(k >= 0 && k <= x.shape[axis]);
    dims shape = x.shape;
    shape[axis] = k;
    tensor values(*x.type, shape);
    tensor indices(element_of<i64>, shape);
    for_each_line(x.shape, axis, [&](i64 first, i64 step) {
        const auto at = [&](i64 i) { return x.at(first + i * step); };
        std::vector<i64> order(to_size(x.shape[axis]));
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(), [&](i64 a, i64 b) {
            if (ranks_below(*x.type, at(a), at(b))) return !greatest;
            return ranks_below(*x.type, at(b), at(a)) ? greatest : a < b;
        });
        for (i64 i = 0; i < k; ++i)
        {
            const i64 place = (first / step / x.shape[axis] * k + i) * step + first % step;
            values.copy_element(values.at(place), at(order[to_size(i)]));
            element_functions<i64>::set(indices.at(place), order[to_size(i)]);
        }
    });
    return {values, indices};
}

tensor running(const tensor& x, i64 given_axis, weft::cumsum_options options, totalling how)
{
    const bool adds = how == totalling::sum;
    const std::size_t axis = axis_of(given_axis, x.rank());
    const i64 extent = x.shape[axis];
    tensor out(cumsum_type(*x.type), x.shape);
    for_each_line(x.shape, axis, [&](i64 first, i64 step) {
        std::uint64_t whole = adds ? 0 : 1;
        number total = adds ? 0 : 1;
        for (i64 i = 0; i < extent; ++i)
        {
            const i64 place = first + (options.reverse ? extent - 1 - i : i) * step;
            const auto record = [&] {
                if (x.type->is_integer) element_functions<std::uint64_t>::set(out.at(place), whole);
                else out.type->store(out.at(place), total);
            };
            record();
            const auto term = x.type->is_integer ? static_cast<std::uint64_t>(x.type->load_integer(x.at(place))) : 0;
            whole = adds ? whole + term : whole * term;
            total = adds ? total + x.type->load(x.at(place)) : total * x.type->load(x.at(place));
            if (!options.exclusive) record();
        }
    });
    return out;
}

tensor nonzero(const tensor& x)
{
    std::vector<i64> found;
    for (i64 i = 0; i < x.count(); ++i)
        if (x.type->load(x.at(i)) != number{}) found.push_back(i);
    tensor out(element_of<i64>, {x.rank(), found.size()});
    for (std::size_t i = 0; i < found.size(); ++i)
        for (std::size_t axis = x.rank(); axis-- > 0; found[i] /= x.shape[axis])
            element_functions<i64>::set(out.at({axis, i}), found[i] % x.shape[axis]);
    return out;
}

std::pair<tensor, tensor> sorted(const tensor& x, i64 axis, weft::sorting order)
{
    return top_k(x, x.shape[axis_of(axis, x.rank())], axis, order == weft::sorting::descending);
}

tensor searchsorted(const tensor& table, const tensor& values, weft::side which)
{
    const std::size_t rank = table.rank();
    require(
        rank == 1
        || (rank > 1 && values.rank() == rank && part(table.shape, 0, rank - 1) == part(values.shape, 0, rank - 1)));
    tensor out(element_of<i64>, values.shape);
    const i64 length = table.shape.back();
    for (i64 i = 0; i < out.count(); ++i)
    {
        const i64 first = rank == 1 ? 0 : i / values.shape.back() * length;
        const auto comes_before = [&](i64 at) {
            return which == weft::side::left ? ranks_below(*table.type, table.at(first + at), values.at(i))
                                             : !ranks_below(*table.type, values.at(i), table.at(first + at));
        };
        i64 count = 0;
        for (i64 step = most_elements; step > 0; step /= 2)
            if (count + step <= length && comes_before(count + step - 1)) count += step;
        element_functions<i64>::set(out.at(i), count);
    }
    return out;
}

std::array<tensor, 4> unique(const tensor& x)
{
    const auto is_below = [&](i64 a, i64 b) { return ranks_below(*x.type, x.at(a), x.at(b)); };
    std::map<i64, std::vector<i64>, decltype(is_below)> groups(is_below);
    for (i64 i = 0; i < x.count(); ++i) groups[i].push_back(i);
    const tensor list(element_of<i64>, {groups.size()});
    std::array found{tensor(*x.type, list.shape), list, tensor(element_of<i64>, x.shape), list};
    i64 next = 0;
    for (const auto& [first, members] : groups)
    {
        x.copy_element(found[0].at(next), x.at(first));
        element_functions<i64>::set(found[1].at(next), first);
        for (const i64 member : members) element_functions<i64>::set(found[2].at(member), next);
        element_functions<i64>::set(found[3].at(next++), to_i64(members.size()));
    }
    return found;
}
}  // namespace support::reference
