// Expressions over views: the route that they take, aliasing, lifetimes and wrong destinations.
#include <array>
#include <memory>
#include <vector>

#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xfixed.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/core/xeval.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/views/xindex_view.hpp>
#include <xtensor/views/xview.hpp>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("assignment");

TEST_CASE("arithmetic on chains of views matches a plain loop") { check_against_reference(drive::expression, 2); }

TEST_CASE("expressions convert between element types in any layout")
{
    CHECK(run_trials(drive::conversion, {.bytes = 16384}, 400).matched == 400);
    CHECK(run_trials(drive::conversion, {.bytes = 1 << 19, .large = true}, 8).matched == 8);
}

TEST_CASE("a source that overlaps its destination is read first")
{
    CHECK(run_trials(drive::overlapping_assignment, {.bytes = 16384}, 800).matched == 800);
    CHECK(run_trials(drive::overlapping_assignment, {.bytes = 1 << 20, .large = true}, 16).matched == 16);
}

namespace
{
/// Counts the jobs that it is given. Only weft's own assignments use a lent executor.
struct counting_executor
{
    int jobs = 0;

    static std::size_t concurrency() { return 2; }

    void parallel_for(std::size_t count, callback<void(std::size_t)> each)
    {
        ++jobs;
        for (std::size_t i = 0; i < count; ++i) each(i);
    }
};

int assignments_in(callback<void()> call)
{
    counting_executor runner;
    const weft::parallel_scope scope{runner};
    call();
    return runner.jobs;
}

xt::xarray<float> square() { return {{1, 2}, {3, 4}}; }
}  // namespace

TEST_CASE("xtensor's assignments take weft's route whenever a view is among the leaves")
{
    constexpr i64 enough_to_share = 1 << 17;
    const auto v = weft::broadcast_along_axis(counting({2, 2}), -1, enough_to_share);
    const xt::xarray<float> plain = weft::broadcast_along_axis(square(), -1, enough_to_share);
    xt::xarray<float> y;
    CHECK(assignments_in([&] { y = v; }) == 1);
    CHECK(assignments_in([&] { y = plain + v; }) == 1);
    CHECK(assignments_in([&] { y = xt::xarray<float>(plain + v); }) == 1);
    CHECK(assignments_in([&] { y = xt::eval(plain + v); }) == 1);
    CHECK(assignments_in([&] { xt::noalias(y) = plain + v; }) == 1);
    CHECK(assignments_in([&] { y += v; }) == 1);
    CHECK(assignments_in([&] { xt::view(y, 0) = weft::select(v, 1, 1); }) == 1);
    CHECK(text_of(weft::select(y, -1, -1)) == "[2, 2] 2 4 9 12");
    CHECK(assignments_in([&] { y = plain + plain; }) == 0);
}

TEST_CASE("every kind of leaf gives what xtensor gives")
{
    const xt::xarray<float> rows = xt::reshape_view(xt::arange<float>(12), {3, 4});
    const xt::xarray<float, xt::layout_type::column_major> columns = rows;
    const std::vector<float> kept{2, 3, 5, 7};
    const auto adapted = xt::adapt(kept);
    const auto formula = [&](const auto& x) {
        return x * columns - adapted + xt::view(rows, xt::all(), xt::range(1, 2)) / 2.0F;
    };
    const xt::xarray<float> want = formula(rows);
    CHECK(text_of(weft::eval(formula(weft::as_view(rows)))) == text_of(want));
    CHECK(text_of(weft::eval(weft::as_view(rows) + xt::arange<float>(4))) == "[3, 4] 0 2 4 6 4 6 8 10 8 10 12 14");
    CHECK(text_of(weft::eval(xt::view(rows, xt::keep(2, 0), 1))) == "[2] 9 1");
}

TEST_CASE("results equal xtensor's own, element by element")
{
    const xt::xarray<int> whole{-7, -1, 0, 3, 8, 101};
    const xt::xarray<float> real{0.1F, 0.5F, 1, 2.5F, 30, 80};
    const auto mixed = [](const auto& x) { return x / 2 + 0.5; };
    const auto curved = [](const auto& x) {
        return xt::make_lambda_xfunction([](float e) { return -e; }, xt::exp(xt::sqrt(x)));
    };
    const auto halves = weft::eval(mixed(weft::as_view(whole)));
    const auto curve = weft::eval(curved(weft::as_view(real)));
    for (std::size_t i = 0; i < whole.size(); ++i)
    {
        CHECK(halves(i) == mixed(whole)(i));
        CHECK(curve(i) == doctest::Approx(curved(real)(i)).epsilon(5e-7));
    }
    CHECK(text_of(weft::eval(weft::as_view(whole) > 0)) == "[6] 0 0 0 1 1 1");
}

TEST_CASE("16-bit floats compute in float")
{
    const auto x = holding<weft::float16>({2}, {60000, 1});
    const xt::xarray<weft::float16> y = (x + x) / 4.0F;
    CHECK(text_of(y) == "[2] 30000 0.5");
}

TEST_CASE("a container may be assigned its own views")
{
    xt::xarray<float> a = square();
    a = weft::transpose(a);
    CHECK(text_of(a) == "[2, 2] 1 3 2 4");
    a += weft::reverse(a, {1});
    CHECK(text_of(a) == "[2, 2] 4 4 6 6");
    a = weft::select(a, 1, 0);
    CHECK(text_of(a) == "[2] 4 6");
    a = weft::broadcast(a, {2, 2});
    CHECK(text_of(a) == "[2, 2] 4 6 4 6");
}

TEST_CASE("mixed-sign strides do not hide an overlap from xtensor's assignment")
{
    // Each view begins and ends in the middle of the other, so their first and last elements tell nothing.
    xt::xarray<float> a = weft::eval(counting({3, 3}));
    xt::view(a, xt::all(), xt::range(1, 3)) = weft::reverse(weft::slice_axis(a, 1, 0, 2), {0});
    CHECK(text_of(a) == "[3, 3] 1 7 8 4 4 5 7 1 2");

    const auto x = writable_counting({2, 2});
    weft::reverse(x, {0}) = weft::reverse(x, {1});
    CHECK(text_of(x) == "[2, 2] 4 3 2 1");
    a = square();
    a = xt::view(weft::reverse(a, {0}), xt::all(), xt::all());
    CHECK(text_of(a) == "[2, 2] 3 4 1 2");
}

TEST_CASE("an overlapping shift needs no full-size temporary")
{
    const auto x = writable_counting({1024, 1024});
    const auto rest = [&](i64 axis) { return weft::slice_axis(x, axis, 1, std::nullopt); };
    const auto front = [&](i64 axis) { return weft::view<const float>(weft::slice_axis(x, axis, 0, -1)); };
    CHECK(bytes_allocated_by([&] { rest(1) = front(1); }) < scratch_limit);
    CHECK(x(5, 7) == 5 * 1024 + 7);
    CHECK(bytes_allocated_by([&] { weft::assign(weft::slice_axis(x, 0, 0, -1), rest(0)); }) < scratch_limit);
    CHECK(x(5, 7) == 6 * 1024 + 7);
    CHECK(bytes_allocated_by([&] { rest(0) += front(0); }) < scratch_limit);
    CHECK(x(5, 7) == 11 * 1024 + 14);
}

TEST_CASE("an expression over transposed views needs no full-size temporary")
{
    const auto x = counting({1024, 1024});
    const auto turned = weft::transpose(x);
    const auto out = writable_with<float>({1024, 1024});
    CHECK(bytes_allocated_by([&] { weft::assign(out, x + turned); }) < scratch_limit);
    CHECK(out(1, 2) == 3 * 1024 + 5);
}

TEST_CASE("small assignments allocate nothing")
{
    const xt::xarray<float> x = weft::eval(counting({4, 4}));
    xt::xarray<float> y = x;
    CHECK(bytes_allocated_by([&] { y = weft::transpose(x); }) == 0);
    CHECK(y(0, 1) == 5);
    CHECK(bytes_allocated_by([&] { weft::assign(y, weft::flip(x)); }) == 0);
    CHECK(y(0, 1) == 15);
    CHECK(bytes_allocated_by([&] { y = x + weft::transpose(x); }) == 0);
    CHECK(y(0, 1) == 7);
}

TEST_CASE("a temporary view writes, and a named one rebinds")
{
    xt::xarray<float> a = square();
    weft::view<float> row = weft::select(a, 0, 0);
    row = weft::select(a, 0, 1);
    CHECK(text_of(a) == "[2, 2] 1 2 3 4");
    weft::select(a, 0, 0) = row;
    row *= 10.0F;
    weft::select(a, 1, 0) = 7;
    CHECK(text_of(a) == "[2, 2] 7 4 7 40");
    CHECK(text_of(weft::view<float>()) == "[0]");
}

static_assert(std::is_convertible_v<xt::xarray<float>&, weft::view<float>>
              && std::is_convertible_v<weft::view<float>, weft::view<const float>>);
static_assert(!std::is_convertible_v<const xt::xarray<float>&, weft::view<float>>
              && !std::is_convertible_v<weft::view<const float>, weft::view<float>>);

TEST_CASE("a view of a temporary outlives the statement")
{
    const auto of_container = weft::transpose(square());
    const auto of_chain = weft::select(weft::flip(weft::transpose(square())), 0, 0);
    const auto of_lazy = weft::flip(square() + square());
    const auto of_xtensor_view = weft::flip(xt::view(square(), 1));
    const auto of_broadcast = weft::as_view(xt::broadcast(square(), {2, 2, 2}));
    const auto of_copy = weft::reshape(weft::transpose(square()), {4});
    const auto of_parts = weft::unstack(square(), 1);
    const xt::xarray<float> reusing_freed_memory = xt::zeros<float>({4});
    CHECK(text_of(of_container) == "[2, 2] 1 3 2 4");
    CHECK(text_of(of_chain) == "[2] 4 2");
    CHECK(text_of(of_lazy) == "[2, 2] 8 6 4 2");
    CHECK(text_of(of_xtensor_view) == "[2] 4 3");
    CHECK(text_of(of_broadcast) == "[2, 2, 2] 1 2 3 4 1 2 3 4");
    CHECK(text_of(of_copy) == "[4] 1 3 2 4");
    CHECK(text_of(of_parts[1]) == "[2] 2 4");
}

TEST_CASE("a view keeps its owner alive, but not the view that it came from")
{
    auto storage = std::make_shared<std::array<float, 3>>(std::array<float, 3>{1, 2, 3});
    const std::weak_ptr<void> watched = storage;
    auto first = std::make_unique<weft::view<float>>(weft::wrap(storage->data(), {3}, {1}, storage));
    weft::view<float> second = weft::flip(*first);
    storage.reset();
    first.reset();
    CHECK(text_of(second) == "[3] 3 2 1");
    CHECK_FALSE(watched.expired());
    second = weft::view<float>();
    CHECK(watched.expired());
}

TEST_CASE("a destination of the wrong shape is refused, never reshaped")
{
    const auto source = counting({2, 3});
    std::vector<float> storage(6);
    auto adaptor = xt::adapt(storage, std::vector<std::size_t>{3, 2});
    xt::xtensor<float, 1> line = xt::zeros<float>({6});
    xt::xtensor_fixed<float, xt::xshape<3, 2>> fixed = {{0, 0}, {0, 0}, {0, 0}};
    xt::xarray<float> array = square();
    const std::string not_3_by_2 = "shape_mismatch, weft::assign: the destination has shape [3, 2], but needs [2, 3]";
    CHECK(WEFT_REFUSAL(adaptor = source) == not_3_by_2);
    CHECK(WEFT_REFUSAL(fixed = source) == not_3_by_2);
    CHECK(WEFT_REFUSAL(line = source)
          == "rank_mismatch, weft::assign: the destination's rank is fixed at 1, but the source has shape [2, 3]");
    CHECK(WEFT_REFUSAL(weft::assign(line, source))
          == "rank_mismatch, weft::assign: the source of shape [2, 3] has more axes than shape [6]");
    CHECK(WEFT_REFUSAL(weft::assign(array, source))
          == "shape_mismatch, weft::assign: the source of shape [2, 3] does not broadcast to [2, 2]");
    CHECK(WEFT_REFUSAL(weft::assign(array, source + array))
          == "shape_mismatch, weft::assign: operands of shapes [2, 3] and [2, 2] do not broadcast together");
    CHECK(text_of(weft::as_view(adaptor)) == "[3, 2] 0 0 0 0 0 0");
    CHECK(text_of(weft::as_view(fixed)) == "[3, 2] 0 0 0 0 0 0");
    CHECK(text_of(weft::as_view(line)) == "[6] 0 0 0 0 0 0");
    CHECK(text_of(array) == "[2, 2] 1 2 3 4");
}

TEST_CASE("assigning to a resizable container resizes it and keeps its layout")
{
    xt::xtensor<float, 2, xt::layout_type::column_major> columns;
    columns = counting({2, 3});
    CHECK(text_of(weft::wrap(columns.data(), {6})) == "[6] 1 4 2 5 3 6");
}

TEST_CASE("a destination that only xtensor can address is still written")
{
    xt::xarray<float> a{1, 2, 3, 4};
    auto chosen = xt::view(a, xt::keep(3, 0));
    weft::assign(chosen, weft::slice(a, {0}, {2}));
    CHECK(text_of(a) == "[4] 2 2 3 1");
}

TEST_CASE("a destination that overlaps itself is refused")
{
    std::array<float, 4> storage{};
    const auto assigned = [&](const dims& strides) {
        return WEFT_REFUSAL(weft::assign(weft::wrap(storage.data(), {2, 2}, strides), counting({2, 2})));
    };
    const std::string overlapping =
        "invalid_argument, weft::assign: the destination overlaps itself: some of its 4 elements share an address";
    CHECK(assigned({1, 0}) == overlapping);
    CHECK(assigned({1, 1}) == overlapping);
    CHECK(storage == std::array<float, 4>{});
}

TEST_CASE("a destination whose axes interleave without meeting is accepted")
{
    std::array<float, 8> storage{};
    weft::assign(weft::wrap(storage.data(), {3, 2}, {2, 3}), counting({3, 2}));
    CHECK(text_of(weft::wrap(storage.data(), {8})) == "[8] 1 0 3 2 5 4 0 6");
}

TEST_SUITE_END();
}  // namespace support
