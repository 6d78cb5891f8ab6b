#include "unit/checks.hpp"

#include <sstream>

namespace support
{
tally run_trials(driver run, const settings& limits, int count, int first_seed)
{
    tally outcome;
    for (int seed = first_seed; seed < first_seed + count; ++seed)
    {
        seeded_choices source(static_cast<std::uint64_t>(seed));
        trial one(source, limits, outcome);
        try
        {
            run(one);
        }
        catch (const mismatch& fault)
        {
            FAIL_CHECK("seed " << seed << " with up to " << limits.bytes << " bytes: " << std::string(fault.what()));
            break;
        }
    }
    return outcome;
}

void check_against_reference(driver run, int weight)
{
    // A driver whose calls were mostly refused, or never, would show nothing.
    CHECK(run_trials(run, {.bytes = 1024}, 300 * weight).matched > 150 * weight);
    CHECK(run_trials(run, {.bytes = 32768}, 60 * weight, 10000).matched > 30 * weight);
    CHECK(run_trials(run, {.bytes = 1024, .hostile = true}, 400, 20000).refused > 10);
    const int large = run_trials(run, {.bytes = i64{1} << 19, .large = true}, 4 * weight, 30000).matched
                      + run_trials(run, {.bytes = i64{1} << 21, .large = true}, weight, 40000).matched;
    CHECK(large > weight);
}

std::string text_of(const tensor& x)
{
    std::ostringstream text;
    text << to_string(x.shape);
    for (i64 i = 0; i < x.count(); ++i)
    {
        const number value = x.type->load(x.at(i));
        if (x.type->is_integer) text << ' ' << static_cast<i64>(x.type->load_integer(x.at(i)));
        else if (x.type->is_complex) text << ' ' << value;
        else if (std::isnan(value.real())) text << " nan";
        else text << ' ' << value.real();
    }
    return text.str();
}

tensor inner_product(const tensor& a, const tensor& b)
{
    REQUIRE(a.shape == b.shape);
    double sum = 0;
    for (i64 i = 0; i < a.count(); ++i) sum += a.type->load(a.at(i)).real() * b.type->load(b.at(i)).real();
    tensor scalar(element_of<double>, {});
    scalar.type->store(scalar.at(0), sum);
    return scalar;
}

std::string refusal_of(callback<void()> call)
{
    try
    {
        call();
        return "accepted";
    }
    catch (const weft::error& refusal)
    {
        return std::string(to_string(refusal.kind())) + ", " + refusal.what();
    }
}

weft::view<float> writable_counting(const dims& shape)
{
    tensor x(element_of<float>, shape);
    for (i64 i = 0, count = x.count(); i < count; ++i)
        element_functions<float>::set(x.at(i), static_cast<float>(i + 1));
    return view_of<float>(x);
}
}  // namespace support
