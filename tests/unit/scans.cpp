// top_k, bottom_k, cumsum and nonzero.
#include <algorithm>
#include <vector>

#include "support/allocations.hpp"
#include "support/reference.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("scans");

TEST_CASE("top_k and bottom_k match their definition") { check_against_reference(drive::top_k, 3); }
TEST_CASE("cumsum matches its definition") { check_against_reference(drive::cumsum, 2); }
TEST_CASE("nonzero matches its definition") { check_against_reference(drive::nonzero); }

namespace
{
template <class T>
std::string ranks_of(const weft::ranked<T>& best)
{
    return text_of(best.values) + " at " + text_of(best.indices);
}

/// Holds both results of top_k and of bottom_k against the reference.
template <class T>
void check_ranks(const tensor& x, i64 k, i64 axis)
{
    const weft::view<const T> source = view_of<T>(x);
    for (const bool greatest : {true, false})
    {
        INFO(to_string(x.shape) << " k " << k << " axis " << axis << " greatest " << greatest);
        const auto [values, indices] = reference::top_k(x, k, axis, greatest);
        const auto got = greatest ? weft::top_k(source, k, axis) : weft::bottom_k(source, k, axis);
        CHECK(difference(copy_of(got.indices), indices, match::bits) == "");
        CHECK(difference(copy_of(got.values), values, match::bits) == "");
    }
}

weft::view<const float> ones(const dims& shape) { return weft::broadcast(floats({}, {1}), shape); }

/// Claims several threads, and runs their tasks last to first.
struct reversing_executor
{
    int* jobs;

    static std::size_t concurrency() { return 3; }

    void parallel_for(std::size_t count, weft::detail::task each) const
    {
        ++*jobs;
        while (count > 0) each(--count);
    }
};
}  // namespace

TEST_CASE("equal elements rank by rising index")
{
    const auto x = holding<std::uint8_t>({4}, {0, 9, 4, 9});
    CHECK(ranks_of(weft::top_k(x, 3, 0)) == "[3] 9 9 4 at [3] 1 3 2");
    CHECK(ranks_of(weft::bottom_k(x, 3, 0)) == "[3] 0 4 9 at [3] 0 2 1");
}

TEST_CASE("NaN ranks above every number, and the zeros tie")
{
    const auto x = floats({6}, {-0.0F, -quiet_nan, infinity, 0, quiet_nan, -0.0F});
    CHECK(text_of(weft::top_k(x, 6, 0).indices) == "[6] 1 4 2 0 3 5");
    CHECK(text_of(weft::bottom_k(x, 6, 0).indices) == "[6] 0 3 5 2 1 4");
}

TEST_CASE_TEMPLATE("top_k orders the whole range of a type, and keeps every bit", T, bool, std::int16_t, std::uint32_t,
                   std::uint64_t, weft::bfloat16, double)
{
    seeded_choices source(1);
    for (const content kind : {content::bits, std::is_same_v<T, bool> ? content::flags : content::extremes})
    {
        const tensor x = random_tensor(source, element_of<T>, {20, 500}, kind);
        check_ranks<T>(x, 3, 0);
        check_ranks<T>(x, 3, 1);
        check_ranks<T>(x, 300, 1);
    }
}

TEST_CASE("top_k copes with lines that rise, fall or stay level, and with k near the extent")
{
    // Inserting each element into a list of k would take 10^10 steps here.
    constexpr i64 extent = 150'000;
    const auto rising = counting({extent});
    for (const i64 k : {i64{1}, i64{50}, extent / 3, extent - 1, extent})
    {
        const auto is_run = [k](const xt::xarray<i64>& indices, i64 first, i64 step) {
            for (i64 i = 0; i < k; ++i)
                if (indices.data()[i] != first + i * step) return false;
            return true;
        };
        CHECK(is_run(weft::top_k(rising, k, 0).indices, extent - 1, -1));
        CHECK(is_run(weft::bottom_k(rising, k, 0).indices, 0, 1));
        CHECK(is_run(weft::bottom_k(weft::flip(rising), k, 0).indices, extent - 1, -1));
        CHECK(is_run(weft::top_k(ones({extent}), k, 0).indices, 0, 1));
    }
}

TEST_CASE("a bool is true whatever its byte")
{
    const std::uint8_t bytes[] = {0, 2, 0, 128, 1};
    const auto x = weft::wrap(reinterpret_cast<const bool*>(bytes), {5});
    CHECK(text_of(weft::cumsum(x, 0)) == "[5] 0 1 1 2 3");
    CHECK(text_of(weft::nonzero(x)) == "[1, 3] 1 3 4");
    CHECK(text_of(weft::top_k(x, 4, 0).indices) == "[4] 1 3 4 0");
}

TEST_CASE("cumsum of 16-bit floats adds in float")
{
    const auto x = weft::broadcast(holding<weft::float16>({}, {1}), {3000, 16});
    CHECK(weft::cumsum(x, 0)(2999, 15) == 3000);
    CHECK(weft::cumsum(weft::select(x, 1, 0), 0)(2999) == 3000);
}

TEST_CASE("cumsum widens integers, and wraps")
{
    CHECK(text_of(weft::cumsum(holding<std::int8_t>({3}, {100, 100, -128}), 0)) == "[3] 100 200 72");
    CHECK(weft::cumsum(positions({2}, {INT64_MAX, 1}), 0)(1) == INT64_MIN);
    static_assert(std::is_same_v<decltype(weft::cumsum(holding<std::uint8_t>({1}), 0)), xt::xarray<std::uint64_t>>);
}

TEST_CASE("the running sums of numbers that are not negative never fall")
{
    seeded_choices source(2);
    const auto x = view_of<float>(random_tensor(source, element_of<float>, {5000}, content::fractions));
    for (i64 i = 0; i < 5000; i += source.between(1, 4)) x.origin()[i] = 0;
    const auto sums = weft::cumsum(weft::view<const float>(x), 0);
    CHECK(std::is_sorted(sums.data(), sums.data() + sums.size()));
}

TEST_CASE("empty tensors, and k of 0, keep the other extents")
{
    CHECK(text_of(weft::cumsum(floats({2, 0, 3}), 1)) == "[2, 0, 3]");
    CHECK(ranks_of(weft::top_k(floats({2, 3}), 0, 1)) == "[2, 0] at [2, 0]");
    CHECK(ranks_of(weft::top_k(floats({0, 3}), 2, 1)) == "[0, 2] at [0, 2]");
    CHECK(text_of(weft::nonzero(floats({2, 0, 3}))) == "[3, 0]");
    CHECK(text_of(weft::nonzero(floats({}, {5}))) == "[0, 1]");
    CHECK(text_of(weft::nonzero(floats({}, {0}))) == "[0, 0]");
}

TEST_CASE("NaN is not zero, and -0 is")
{
    CHECK(text_of(weft::nonzero(floats({2, 2}, {-0.0F, quiet_nan, 1e-45F, 0}))) == "[2, 2] 0 1 1 0");
}

TEST_CASE("nonzero counts on across the ends of long and short axes")
{
    seeded_choices source(3);
    for (const dims& shape : {dims{3, 16'385}, dims{2, 20'000, 3}, dims{5, 1, 16'383}, dims{7001, 7}})
    {
        const tensor x = random_tensor(source, element_of<bool>, shape, content::flags);
        const weft::view<const bool> mask = view_of<bool>(x);
        CHECK(difference(copy_of(weft::nonzero(mask)), reference::nonzero(x), match::bits) == "");
    }
}

TEST_CASE("nonzero_into fills the front of a longer destination")
{
    const auto out = writable_with<i64>({2, 3}, {7, 7, 7, 7, 7, 7});
    CHECK(text_of(weft::nonzero_into(out, floats({2, 2}, {0, 1, 1, 0}))) == "[2, 2] 0 1 1 0");
    CHECK(text_of(out) == "[2, 3] 0 1 7 1 0 7");
    CHECK(WEFT_REFUSAL(weft::nonzero_into(out, counting({2, 2})))
          == "shape_mismatch, weft::nonzero: the destination has shape [2, 3], but needs [2, 4]");
    CHECK(text_of(out) == "[2, 3] 0 1 7 1 0 7");
}

TEST_CASE("top_k, cumsum and nonzero say what they refuse")
{
    CHECK(WEFT_REFUSAL(weft::bottom_k(floats({2, 3}), 4, -1))
          == "invalid_argument, weft::bottom_k: k is 4, but must be from 0 to 3, the extent of axis 1 in shape [2, 3]");
    CHECK(WEFT_REFUSAL(weft::cumsum(floats({}), 0))
          == "axis_out_of_range, weft::cumsum: axis 0 is out of range for rank 0");
    const auto both = writable_with<i64>({2});
    CHECK(WEFT_REFUSAL(weft::top_k_into(both, both, positions({3}), 2, 0))
          == "invalid_argument, weft::top_k: the two destinations, of shape [2], overlap");
    static_assert(weft::infer::top_k({2, 5}, 3, -1).value() == dims{2, 3});
    static_assert(!weft::infer::bottom_k({2, 5}, -1, 0));
    static_assert(weft::infer::cumsum({2, 0}, 1).value() == dims{2, 0});
    static_assert(weft::infer::nonzero({2, 5}, 10).value() == dims{2, 10});
    static_assert(!weft::infer::nonzero({2, 5}, 11));
}

TEST_CASE("an expression gives the results of its values")
{
    seeded_choices source(4);
    const weft::view<const float> a =
        view_of<float>(random_tensor(source, element_of<float>, {3, 1, 1}, content::whole));
    const weft::view<const float> b =
        view_of<float>(random_tensor(source, element_of<float>, {9000, 5}, content::whole));
    const xt::xarray<float> stored = a + b;
    const weft::view<const float> values = weft::as_view(stored);
    const auto same = [](const auto& got, const auto& want) {
        return difference(copy_of(got), copy_of(want), match::bits);
    };
    for (const i64 axis : {0, 1, 2})
    {
        CHECK(same(weft::cumsum(a + b, axis, {.reverse = true}), weft::cumsum(values, axis, {.reverse = true})) == "");
        CHECK(same(weft::top_k(a + b, 2, axis).indices, weft::top_k(values, 2, axis).indices) == "");
    }
    CHECK(same(weft::nonzero(a + b), weft::nonzero(values)) == "");
}

TEST_CASE("neither an expression nor a sum in place needs memory in proportion to it")
{
    const auto x = writable_counting({long_side, long_side});
    const weft::view<const float> a = x;
    const auto values = writable_with<float>({long_side, 20});
    const auto indices = writable_with<i64>({long_side, 20});
    CHECK(bytes_allocated_by([&] { weft::top_k_into(values, indices, a + a, 20, 1); }) < scratch_limit);
    CHECK(indices(7, 19) == long_side - 20);
    const auto found = writable_with<i64>({2, 9});
    CHECK(bytes_allocated_by([&] { weft::nonzero_into(found, a < 2.5F); }) < scratch_limit);
    CHECK(text_of(weft::slice_axis(found, 1, 0, 2)) == "[2, 2] 0 0 0 1");
    CHECK(bytes_allocated_by([&] { weft::cumsum_into(x, a + a, 1, {.exclusive = true}); }) < scratch_limit);
    CHECK(x(0, 100) == 10100);
    CHECK(bytes_allocated_by([&] { weft::cumsum_into(x, a, 0); }) < scratch_limit);
    CHECK(x(1, 1) == 2 + 2 * (long_side + 1));
}

TEST_CASE("scans share their work, and no bit depends on it")
{
    seeded_choices source(5);
    const weft::view<const float> x =
        view_of<float>(random_tensor(source, element_of<float>, {300, 701}, content::fractions));
    const auto results = [&] {
        std::vector<std::vector<std::byte>> all{copy_of(weft::nonzero(x < 0.1F)).bytes};
        for (const i64 axis : {0, 1})
        {
            all.push_back(copy_of(weft::cumsum(x, axis)).bytes);
            all.push_back(copy_of(weft::top_k(x, 4, axis).indices).bytes);
        }
        return all;
    };
    const auto alone = results();
    int jobs = 0;
    const weft::parallel_scope scope{reversing_executor{&jobs}};
    CHECK((results() == alone));
    CHECK(jobs >= 4);
}

TEST_SUITE_END();
}  // namespace support
