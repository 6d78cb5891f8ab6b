// The operations that write by index.
#include "support/allocations.hpp"
#include "support/arguments.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("scatters");

TEST_CASE("scatter matches its definition") { check_against_reference(drive::scatter, 3); }
TEST_CASE("put matches its definition") { check_against_reference(drive::put, 3); }
TEST_CASE("put_along_axis matches its definition") { check_against_reference(drive::put_along_axis); }
TEST_CASE("scatter_nd matches its definition") { check_against_reference(drive::scatter_nd); }
TEST_CASE("dynamic_update_slice matches its definition") { check_against_reference(drive::dynamic_update_slice); }

TEST_CASE("scatter-add is the adjoint of gather")
{
    const driver adjoint = [](trial& t) {
        const element& type = element_of<float>;
        const indexing shapes = random_indexing(t, type);
        const placed x = t.input("x", type, shapes.operand, content::whole);
        const placed y = t.input("y", type, shapes.windows, content::whole);
        const auto indices =
            readable<i64>(t.indices(element_of<i64>, shapes.indices, shapes.starts, shapes.vector_axis, true));
        const auto gathered = weft::gather(readable<float>(x), indices, shapes.numbers);
        const auto scattered = weft::scatter(floats(x.shape), indices, readable<float>(y), mirrored(shapes.numbers),
                                             weft::combine::add, weft::bounds::clamp);
        t.check_equal(inner_product(copy_of(gathered), y.read()), inner_product(x.read(), copy_of(scattered)),
                      match::values);
    };
    CHECK(run_trials(adjoint, {}, 300).matched == 300);
}

TEST_CASE("a window that overhangs is dropped, trimmed or clamped")
{
    const weft::scatter_dims runs{.update_window_dims = {1}, .scatter_dims_to_operand_dims = {0}};
    const auto added = [&](i64 start, weft::bounds bounds) {
        return text_of(
            weft::scatter(floats({4}), positions({1, 1}, {start}), counting({1, 3}), runs, weft::combine::add, bounds));
    };
    CHECK(added(2, weft::bounds::drop) == "[4] 0 0 0 0");
    CHECK(added(2, weft::bounds::trim) == "[4] 0 0 1 2");
    CHECK(added(-1, weft::bounds::trim) == "[4] 2 3 0 0");
    CHECK(added(2, weft::bounds::clamp) == "[4] 0 1 2 3");
    CHECK(added(-1, weft::bounds::clamp) == "[4] 1 2 3 0");
    for (const i64 extreme_start : {INT64_MIN, INT64_MAX})
    {
        CHECK(added(extreme_start, weft::bounds::drop) == "[4] 0 0 0 0");
        CHECK(added(extreme_start, weft::bounds::trim) == "[4] 0 0 0 0");
    }
}

TEST_CASE("one index outside stops the updates before it too")
{
    const auto x = writable_counting({4});
    const weft::scatter_dims runs{.update_window_dims = {1}, .scatter_dims_to_operand_dims = {0}};
    CHECK(WEFT_REFUSAL(weft::scatter_inplace(x, positions({2, 1}, {0, 2}), counting({2, 3}), runs, weft::combine::add,
                                             weft::bounds::error))
          == "index_out_of_range, weft::scatter: index 2 is outside 0 to 1, where a window of 3 fits axis 0 of shape "
             "[4]; pass weft::bounds::drop to skip such a window as XLA does, or weft::bounds::trim to skip only its "
             "outside part as StableHLO does");
    CHECK(WEFT_REFUSAL(weft::put_inplace(x, {1, 4}, 9, 0, weft::combine::replace))
          == "index_out_of_range, weft::put: index 4 is outside -4 to 3, the range for axis 0 of shape [4]");
    CHECK(text_of(x) == "[4] 1 2 3 4");
}

TEST_CASE("without indices a scatter returns its operand")
{
    const weft::scatter_dims single{.inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}};
    CHECK(text_of(weft::scatter(counting({2}), positions({0, 1}), floats({0}), single, weft::combine::add))
          == "[2] 1 2");
}

TEST_CASE("the last update of an element wins")
{
    CHECK(text_of(weft::put(floats({3}), positions({4}, {2, 0, -1, 0}), counting({4}), 0, weft::combine::replace))
          == "[3] 4 0 3");
}

TEST_CASE("min and max keep a NaN from either side")
{
    const auto x = floats({3}, {quiet_nan, 4, 4});
    const auto indices = positions({4}, {0, 1, 1, 2});
    const auto updates = floats({4}, {9, quiet_nan, 9, 9});
    CHECK(text_of(weft::put(x, indices, updates, 0, weft::combine::max)) == "[3] nan nan 9");
    CHECK(text_of(weft::put(x, indices, updates, 0, weft::combine::min)) == "[3] nan nan 4");
}

TEST_CASE("updates apply in the element type, so integers wrap and 16-bit floats round each time")
{
    const weft::scatter_dims single{.inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}};
    CHECK(text_of(weft::scatter(holding<std::int32_t>({1}, {INT32_MAX - 1}), positions({1, 1}),
                                holding<std::int32_t>({1}, {3}), single, weft::combine::add))
          == "[1] -2147483647");
    CHECK(text_of(weft::put(holding<std::uint16_t>({1}, {65535}), positions({1}), holding<std::uint16_t>({1}, {65535}),
                            0, weft::combine::multiply))
          == "[1] 1");
    CHECK(text_of(weft::put(holding<weft::float16>({1}, {2048}), positions({2}), holding<weft::float16>({2}, {1, 1}), 0,
                            weft::combine::add))
          == "[1] 2048");
}

TEST_CASE("an update reuses a temporary's storage and leaves a named operand alone")
{
    xt::xarray<float> x{1, 2, 3};
    const float* const storage = x.data();
    CHECK(text_of(weft::put(x, positions({1}, {1}), floats({}, {9}), 0, weft::combine::add)) == "[3] 1 11 3");
    CHECK(text_of(x) == "[3] 1 2 3");
    const xt::xarray<float> updated =
        weft::put(std::move(x), positions({1}, {1}), floats({}, {9}), 0, weft::combine::add);
    CHECK(updated.data() == storage);
    CHECK(text_of(updated) == "[3] 1 11 3");
}

TEST_CASE("an update can sum into lazy zeros")
{
    CHECK(text_of(weft::put(xt::zeros<float>({3}), positions({3}, {2, 0, 2}), counting({3}), 0, weft::combine::add))
          == "[3] 2 0 4");
}

TEST_CASE("dynamic_update_slice moves its window inside, if asked to")
{
    CHECK(text_of(weft::dynamic_update_slice(floats({2, 3}), counting({1, 2}), dims{-4, 2}, weft::bounds::clamp))
          == "[2, 3] 0 1 2 0 0 0");
}

TEST_CASE("an update in place touches only the rows that it writes")
{
    // Only the first row of this operand exists: the others lie on a protected page and beyond.
    const placed row(element_of<float>, {4}, {1}, fence::after);
    row.write(tensor(element_of<float>, {4}));
    const auto x = weft::wrap(reinterpret_cast<float*>(row.origin), {200, 4});
    const weft::scatter_dims rows{
        .update_window_dims = {1}, .inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}};
    weft::dynamic_update_slice_inplace(x, counting({1, 4}), dims{0, 0});
    weft::put_inplace(x, positions({1}), counting({4}), 0, weft::combine::add);
    weft::put_along_axis_inplace(x, positions({1, 4}), counting({4}), 0, weft::combine::add);
    weft::scatter_nd_inplace(x, positions({1, 1}), counting({1, 4}), weft::combine::add);
    weft::scatter_inplace(x, positions({1, 1}), counting({1, 4}), rows, weft::combine::add);
    CHECK(text_of(row.read()) == "[4] 5 10 15 20");
}

TEST_CASE("updating in place allocates nothing in proportion to the tensors")
{
    const auto x = writable_with<float>({long_side, long_side});
    const auto updates = floats({long_side, long_side});
    const auto indices = positions({long_side, long_side});
    const auto pairs = weft::reshape_view(indices, {-1, 2});
    const auto singles = weft::slice_axis(weft::reshape_view(updates, {-1}), 0, 0, pairs.extents()[0]);
    const weft::scatter_dims points{.inserted_window_dims = {0, 1}, .scatter_dims_to_operand_dims = {0, 1}};
    CHECK(bytes_allocated_by(
              [&] { weft::put_inplace(weft::select(x, 0, 0), indices, updates, 0, weft::combine::replace); })
          < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::put_along_axis_inplace(x, indices, updates, 1, weft::combine::replace); })
          < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::scatter_nd_inplace(x, pairs, singles, weft::combine::replace); })
          < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::scatter_inplace(x, pairs, singles, points, weft::combine::replace); })
          < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::dynamic_update_slice_inplace(x, updates, dims{0, 0}); }) < scratch_limit);
}

TEST_CASE("clamping needs no element of the operand when the updates are empty")
{
    const auto x = writable_with<float>({0, 0, 4});
    CHECK(WEFT_REFUSAL(weft::put_inplace(x, positions({}), floats({0, 4}), 0, weft::combine::add, weft::bounds::clamp))
          == "accepted");
}

TEST_CASE("an empty operand takes an empty update at any start")
{
    CHECK(text_of(weft::dynamic_update_slice(floats({0, 5}), floats({0, 2}), {0, 3})) == "[0, 5]");
}

TEST_CASE("a single update that an integer operand cannot hold is refused")
{
    const auto x = writable_with<i64>({2}, {1, 2});
    const auto put = [&](double update) { weft::put_inplace(x, {0}, update, 0, weft::combine::replace); };
    const std::string cause =
        "invalid_argument, weft::put: the elements are of type int64, which cannot hold the value ";
    CHECK(WEFT_REFUSAL(put(0.5)) == cause + "0.5");
    CHECK(WEFT_REFUSAL(put(1e20)) == cause + "1e+20");
    put(-7);
    CHECK(text_of(x) == "[2] -7 2");
}

TEST_SUITE_END();
}  // namespace support
