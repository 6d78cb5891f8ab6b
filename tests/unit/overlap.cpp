// What a destination that overlaps an input costs, and writes that nothing could read.
#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("overlap");

TEST_CASE("a small result within a large input is buffered, and the input is not")
{
    const auto x = writable_counting({1, 1, long_side, long_side});
    const auto corner = weft::slice(x, {0, 0, 0, 0}, {1, 1, 2, 2});
    const auto rows = weft::slice_axis(x, 2, 0, 2);
    constexpr i64 half = long_side / 2;
    const weft::pool_options sparse{.kernel_shape = {1, 1}, .strides = {half, half}};
    const auto places = writable_with<i64>({1, 1, 2, 2});
    dims counts = dims::filled(long_side, 0);
    counts[5] = 2;
    const auto cost = [](callback<void()> call) { return bytes_allocated_by(call); };

    CHECK(cost([&] { weft::take_into(rows, x, {1, 0}, 2); }) < scratch_limit);
    CHECK((x(0, 0) == long_side + 1 && x(1, 0) == 1));
    CHECK(cost([&] { weft::compress_into(rows, x, holding<bool>({3}, {false, true, true}), 2); }) < scratch_limit);
    CHECK((x(0, 0) == 1 && x(1, 0) == 2 * long_side + 1));
    CHECK(cost([&] { weft::repeat_into(rows, x, counts, 2); }) < scratch_limit);
    CHECK(x(1, 0) == 5 * long_side + 1);
    CHECK(
        cost([&] { weft::pad_into(corner, x, {.low = {0, 0, -1, -1}, .high = {0, 0, 3 - long_side, 3 - long_side}}); })
        < scratch_limit);
    CHECK(x(0, 0) == 5 * long_side + 2);
    CHECK(cost([&] { weft::max_pool_into(corner, x, sparse); }) < scratch_limit);
    CHECK(x(1, 0) == half * long_side + 1);
    CHECK(cost([&] { weft::average_pool_into(corner, x, sparse); }) < scratch_limit);
    CHECK(cost([&] { weft::max_pool_with_indices_into(corner, places, x, sparse); }) < scratch_limit);
    CHECK(cost([&] {
              weft::im2col_into(weft::slice(weft::select(x, 0, 0), {0, 0, 0}, {1, 1, 4}), x,
                                {.block_shape = {1, 1}, .strides = {half, half}});
          })
          < scratch_limit);
    CHECK(x(0, 2) == half * long_side + 1);
}

TEST_CASE("a small source within a large destination is buffered, and the destination is not")
{
    const auto x = writable_counting({long_side, long_side});
    const auto row = weft::select(x, 0, 1);
    CHECK(bytes_allocated_by([&] { weft::assign(x, x - row); }) < scratch_limit);
    CHECK((x(0, 3) == -long_side && x(2, 3) == long_side));
    CHECK(bytes_allocated_by([&] { weft::assign(x, weft::select(x, 1, 0)); }) < scratch_limit);
    CHECK((x(7, 0) == -long_side && x(7, 3) == 2 * long_side));
}

TEST_CASE("many updates that overlap a small operand buffer the operand")
{
    const auto updates = writable_counting({long_side * long_side});
    const auto total = weft::slice(updates, {0}, {1});
    const auto zeros = weft::broadcast(positions({}), updates.extents());
    CHECK(bytes_allocated_by([&] { weft::put_inplace(total, zeros, updates, 0, weft::combine::max); }) < scratch_limit);
    CHECK(total(0) == long_side * long_side);
}

TEST_CASE("a source's extra leading axes of extent 1 are dropped")
{
    const auto x = writable_counting({2, 2});
    const auto pair = floats({1, 1, 2}, {7, 8});
    weft::select(x, 0, 0) = pair;
    weft::select(x, 0, 1) += pair;
    CHECK(text_of(x) == "[2, 2] 7 8 10 12");
    weft::put_inplace(x, {1}, pair, 0);
    weft::assign(weft::select(x, 1, 0), holding<int>({1, 1, 1}, {5}));
    CHECK(text_of(x) == "[2, 2] 5 8 5 8");
    CHECK(WEFT_REFUSAL(weft::assign(weft::select(x, 0, 0), floats({1, 2, 2})))
          == "rank_mismatch, weft::assign: the source of shape [1, 2, 2] has more axes than shape [2]");
}

TEST_CASE("a write to a copy that dies with the statement is refused")
{
    const auto x = writable_counting({2, 3});
    const auto copy = [&] { return weft::reshape_view(weft::eval(weft::flatten(x)), {-1}); };
    const auto is_lost = [](const std::string& refusal) {
        return refusal.find("nothing could read this write") != std::string::npos;
    };
    CHECK(is_lost(WEFT_REFUSAL(copy() = 0)));
    CHECK(is_lost(WEFT_REFUSAL(copy() += 1.0F)));
    CHECK(is_lost(WEFT_REFUSAL(copy().fill(0))));
    CHECK(is_lost(WEFT_REFUSAL(weft::flip(copy()) = 0)));
    CHECK(is_lost(WEFT_REFUSAL(weft::flip(weft::eval(x)) = 0)));
    CHECK(is_lost(WEFT_REFUSAL(weft::assign(copy(), 0))));
    CHECK(is_lost(WEFT_REFUSAL(weft::roll_into(copy(), floats({6}), 1, 0))));
    CHECK(is_lost(WEFT_REFUSAL(weft::put_inplace(copy(), {0}, 1, 0))));
}

TEST_CASE("a write that can still be read is not")
{
    const auto named = weft::as_view(xt::xarray<float>{1, 4, 2, 5, 3, 6});
    weft::slice(named, {0}, {2}) = 0;
    named += 1.0F;
    CHECK(text_of(named) == "[6] 1 1 3 6 4 7");

    float memory[] = {1, 2};
    weft::wrap(memory, {2}, {1}, std::make_shared<int>()) = 5;
    CHECK(memory[1] == 5);
}

TEST_SUITE_END();
}  // namespace support
