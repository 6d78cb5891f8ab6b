// Many short rows, and transpositions too large for the random drivers: the layouts that tiles and tables are made for.
#include <complex>

#include "support/reference.hpp"
#include "unit/checks.hpp"

namespace support
{
namespace
{
/// Transposes dense elements between two protected pages.
template <class T>
void check_transposed(const dims& shape, const dims& order)
{
    INFO(to_string(shape) << " to " << to_string(order) << " with elements of " << sizeof(T));
    seeded_choices source(1);
    const tensor values = random_tensor(source, element_of<T>, shape, content::bits);
    const tensor want = reference::transpose(values, order);
    const placed x(element_of<T>, shape, dense_strides(shape, iota(shape.size())), fence::after);
    const placed out(element_of<T>, want.shape, dense_strides(want.shape, iota(shape.size())), fence::after);
    x.write(values);
    weft::assign(weft::wrap(reinterpret_cast<T*>(out.origin), out.shape),
                 weft::transpose(weft::wrap(reinterpret_cast<const T*>(x.origin), shape), order));
    CHECK(difference(out.read(), want, match::bits) == "");
}
}  // namespace

TEST_SUITE_BEGIN("short axes");

TEST_CASE("every operation is right on many short rows")
{
    for (const drive::named& operation : drive::writing)
    {
        INFO(std::string(operation.name));
        int matched = 0;
        for (const int length : {2, 3, 5, 8, 19})
            matched += run_trials(operation.run, {.bytes = 16384, .large = true, .last_extent = length, .fenced = true},
                                  8, 100 * length)
                           .matched;
        CHECK(matched > 10);
    }
}

TEST_CASE_TEMPLATE("a transposition is right with short axes on either side, and with strides that share cache sets", T,
                   std::uint8_t, std::uint16_t, rgb, float, double)
{
    check_transposed<T>({3, 1024, 40}, {2, 1, 0});
    check_transposed<T>({70, 1024}, {1, 0});
    check_transposed<T>({5, 12, 7, 131}, {3, 2, 1, 0});
    check_transposed<T>({300, 7, 9}, {0, 2, 1});
    check_transposed<T>({21, 37, 3, 7, 3, 6}, {1, 3, 0, 2, 5, 4});
    check_transposed<T>(dims::filled(14, 2), {7, 2, 9, 13, 0, 5, 12, 3, 8, 1, 11, 6, 4, 10});
    for (i64 channels = 2; channels <= 17; ++channels)
    {
        check_transposed<T>({2, 97, channels}, {0, 2, 1});
        check_transposed<T>({2, channels, 97}, {0, 2, 1});
    }
}

TEST_CASE("a transposition that outgrows the caches is right at any alignment")
{
    check_transposed<float>({long_side + 3, long_side + 1}, {1, 0});
    check_transposed<std::complex<double>>({33, 181, 179}, {2, 0, 1});
}

TEST_CASE("a short list takes and puts wide windows in each of many rows")
{
    const xt::xarray<int> places{3, 0, 3};
    for (const i64 width : {16, 25, 300})
    {
        const auto x = counting({701, 5, width});
        const auto taken = weft::take(x, places, 1);
        const tensor want = reference::take(elements_of(x).read(), copy_of(places), 1, weft::bounds::error);
        CHECK(difference(copy_of(taken), want, match::bits) == "");

        xt::xarray<float> sums = xt::zeros<float>(x.shape());
        weft::put_inplace(sums, places, taken, 1, weft::combine::add);
        const float times[] = {1, 0, 0, 2, 0};
        const xt::xarray<float> scaled = x * weft::wrap(times, {5, 1});
        CHECK(difference(copy_of(sums), copy_of(scaled), match::bits) == "");
    }
}

TEST_CASE("a flat compress reads a large strided input in row-major order")
{
    for (const dims& shape : {dims{3, 30000}, dims{40000, 2}, dims{70, 3, 500}})
    {
        const auto x = weft::transpose(counting(shape));
        seeded_choices source(2);
        const tensor keep = random_tensor(source, element_of<bool>, {to_i64(x.size()) - 5}, content::flags);
        const tensor want = reference::compress(elements_of(x).read(), keep, std::nullopt);
        REQUIRE(want.count() > 0);
        CHECK(difference(copy_of(weft::compress(x, view_of<bool>(keep))), want, match::bits) == "");
    }
}

TEST_SUITE_END();
}  // namespace support
