// Softmax, the norms and the variance by their definitions, in doubles.
#include <cmath>
#include <functional>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
/// The elements that differ only on some axes.
struct line
{
    std::vector<i64> offsets;
    std::vector<double> values;

    double count() const { return static_cast<double>(values.size()); }

    double total(const std::function<double(double)>& term) const
    {
        long double sum = 0;
        for (const double value : values) sum += term(value);
        return static_cast<double>(sum);
    }

    double greatest() const
    {
        double best = -HUGE_VAL;
        for (const double value : values) best = value > best || std::isnan(value) ? value : best;
        return best;
    }

    double exponentials(double shift) const
    {
        return total([=](double value) { return std::exp(value - shift); });
    }

    double mean() const
    {
        return total([](double value) { return value; }) / count();
    }

    double squares(double centre) const
    {
        return total([=](double value) { return (value - centre) * (value - centre); });
    }
};

/// Returns the shape with 1 on those axes. The lines come in its row-major order.
dims visit_lines(const tensor& x, const dims& axes, const std::function<void(const line&)>& visit)
{
    dims kept = x.shape;
    dims along = dims::filled(x.rank(), 1);
    for (const i64 axis : axes_of(axes, x.rank())) std::swap(kept[to_size(axis)], along[to_size(axis)]);
    if (count_of(kept) > most_elements) throw too_big();
    for_each_index(kept, [&](const dims& outer) {
        line one;
        for_each_index(along, [&](const dims& inner) {
            one.offsets.push_back(offset_of(outer, x.shape) + offset_of(inner, x.shape));
            one.values.push_back(x.type->load(x.at(one.offsets.back())).real());
        });
        visit(one);
    });
    return kept;
}

tensor summary(const tensor& x, const dims& axes, bool keeps_dims, const std::function<double(const line&)>& of)
{
    std::vector<double> results;
    const dims kept = visit_lines(x, axes, [&](const line& one) { results.push_back(of(one)); });
    tensor out(x.type->is_integer ? element_of<double> : *x.type,
               keeps_dims ? kept : without(x.shape, axes_of(axes, x.rank())));
    for (i64 i = 0; i < out.count(); ++i) out.type->store(out.at(i), results[to_size(i)]);
    return out;
}
}  // namespace

tensor softmax(const tensor& x, i64 axis, bool as_logarithm)
{
    tensor out = x;
    visit_lines(x, {axis}, [&](const line& one) {
        const double best = one.greatest();
        const double sum = one.exponentials(best);
        for (std::size_t i = 0; i < one.values.size(); ++i)
            x.type->store(out.at(one.offsets[i]),
                          as_logarithm ? one.values[i] - best - std::log(sum) : std::exp(one.values[i] - best) / sum);
    });
    return out;
}

tensor logsumexp(const tensor& x, const dims& axes, bool keeps_dims)
{
    return summary(x, axes, keeps_dims, [](const line& one) {
        const double best = one.greatest();
        return std::isfinite(best) ? best + std::log(one.exponentials(best)) : best;
    });
}

tensor spread(const tensor& x, const dims& axes, bool keeps_dims, double correction, bool as_root)
{
    require(correction >= 0);
    return summary(x, axes, keeps_dims, [=](const line& one) {
        const double variance =
            one.count() > correction ? one.squares(one.mean()) / (one.count() - correction) : std::nan("");
        return as_root ? std::sqrt(variance) : variance;
    });
}

tensor norm(const tensor& x, const tensor& gain, const std::optional<tensor>& bias, const weft::norm_options& options)
{
    const tensor gains = broadcast(gain, x.shape);
    const tensor biases = broadcast(bias.value_or(tensor(*x.type, {})), x.shape);
    tensor out = x;
    visit_lines(x, options.axes.empty() ? dims{-1} : options.axes, [&](const line& one) {
        const double centre = bias ? one.mean() : 0;
        const double deviation = std::sqrt(one.squares(centre) / one.count() + options.epsilon);
        for (std::size_t i = 0; i < one.values.size(); ++i)
        {
            const i64 at = one.offsets[i];
            x.type->store(out.at(at), (one.values[i] - centre) / deviation * x.type->load(gains.at(at)).real()
                                          + x.type->load(biases.at(at)).real());
        }
    });
    return out;
}
}  // namespace support::reference
