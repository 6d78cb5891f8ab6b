// The operations that read by index.
#include <bit>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("gathers");

TEST_CASE("gather matches its definition") { check_against_reference(drive::gather, 2); }
TEST_CASE("take matches its definition") { check_against_reference(drive::take, 2); }
TEST_CASE("take_along_axis matches its definition") { check_against_reference(drive::take_along_axis); }
TEST_CASE("gather_nd matches its definition") { check_against_reference(drive::gather_nd); }
TEST_CASE("compress matches its definition") { check_against_reference(drive::compress, 2); }

TEST_CASE("gather reads an index by its true value and clamps it")
{
    const weft::gather_dims single{
        .collapsed_slice_dims = {0}, .start_index_map = {0}, .index_vector_dim = 1, .slice_sizes = {1}};
    CHECK(text_of(weft::gather(counting({4}), positions({3}, {INT64_MIN, -1, INT64_MAX}), single)) == "[3] 1 1 4");
    CHECK(text_of(weft::gather(counting({4}), holding<std::uint64_t>({1}, {UINT64_MAX}), single)) == "[1] 4");
    CHECK(text_of(weft::gather(counting({4}), floats({5}, {2.99F, -0.75F, 3e25F, -infinity, infinity}), single))
          == "[5] 3 1 4 1 4");
}

TEST_CASE("a small unsigned index is not sign-extended")
{
    CHECK(text_of(weft::take(counting({300}), holding<std::uint8_t>({2}, {200, 255}), 0)) == "[2] 201 256");
    CHECK(text_of(weft::take(counting({300}), holding<std::int8_t>({1}, {-56}), 0)) == "[1] 245");
}

TEST_CASE("take wraps a negative index once, and then follows its bounds")
{
    const auto indices = positions({4}, {-5, -4, -1, 4});
    CHECK(text_of(weft::take(counting({4}), indices, 0, weft::bounds::clamp)) == "[4] 1 1 4 4");
    CHECK(text_of(weft::take(counting({4}), indices, 0, weft::bounds::drop)) == "[4] 0 1 4 0");
    CHECK(text_of(weft::take(counting({4}), indices, 0, weft::bounds::trim)) == "[4] 0 1 4 0");
    CHECK(text_of(weft::take(floats({0}), indices, 0, weft::bounds::drop)) == "[4] 0 0 0 0");
}

TEST_CASE("an index that points outside, or is NaN, is refused by its value")
{
    const auto x = counting({2, 4});
    const std::string range = " is outside -4 to 3, the range for axis 1 of shape [2, 4]";
    CHECK(WEFT_REFUSAL(weft::take(x, positions({2}, {1, 4}), 1)) == "index_out_of_range, weft::take: index 4" + range);
    CHECK(WEFT_REFUSAL(weft::take(x, {-5}, 1)) == "index_out_of_range, weft::take: index -5" + range);
    CHECK(WEFT_REFUSAL(weft::take(x, holding<std::uint64_t>({1}, {UINT64_MAX - 1}), 1))
          == "index_out_of_range, weft::take: index 9223372036854775807 or beyond" + range);
    CHECK(WEFT_REFUSAL(weft::take(floats({0}), {0}, 0, weft::bounds::clamp))
          == "index_out_of_range, weft::take: no index is inside an operand of shape [0]");
    CHECK(WEFT_REFUSAL(weft::take(x, {0}, 0, std::bit_cast<weft::bounds>(std::uint8_t{8})))
          == "invalid_argument, weft::take: 8 is not a bounds mode");
    const weft::gather_dims rows{
        .offset_dims = {0}, .collapsed_slice_dims = {0}, .start_index_map = {0}, .slice_sizes = {1, 4}};
    CHECK(WEFT_REFUSAL(weft::gather(x, floats({1}, {quiet_nan}), rows))
          == "invalid_argument, weft::gather: an index is NaN");
    CHECK(WEFT_REFUSAL(weft::dynamic_slice(x, floats({2}, {0, quiet_nan}), {1, 1}))
          == "invalid_argument, weft::dynamic_slice: an index is NaN");
}

TEST_CASE("take_along_axis broadcasts extents of 1 and uses the leading part of longer ones")
{
    CHECK(text_of(weft::take_along_axis(counting({3, 3}), positions({1, 2}, {2, 0}), 1)) == "[3, 2] 3 1 6 4 9 7");
    CHECK(text_of(weft::take_along_axis(counting({3, 3}), positions({2, 1}, {2, 0}), 1)) == "[2, 1] 3 4");
    CHECK(text_of(weft::take_along_axis(counting({1, 3}), positions({2, 1}, {2, 0}), 1)) == "[2, 1] 3 1");
}

TEST_CASE("compress drops what a short condition leaves out, and ignores the rest of a long one")
{
    CHECK(text_of(weft::compress(counting({4, 2}), holding<bool>({4}, {false, true, false, true}), 0))
          == "[2, 2] 3 4 7 8");
    CHECK(text_of(weft::compress(counting({2, 4}), holding<bool>({3}, {true, false, true}), -1)) == "[2, 2] 1 3 5 7");
    CHECK(text_of(weft::compress(counting({2}), holding<bool>({4}, {true, false, true, true}), 0)) == "[1] 1");
}

TEST_CASE("compress without an axis reads in row-major order whatever the layout")
{
    CHECK(text_of(weft::compress(weft::transpose(counting({2, 3})), holding<bool>({4}, {false, true, true, true})))
          == "[3] 4 2 5");
    CHECK(text_of(weft::compress(floats({}, {8}), holding<bool>({1}, {true}))) == "[1] 8");
}

TEST_CASE("compress_into fills the front of a longer destination and returns that part")
{
    const auto out = writable_counting({4, 2});
    const auto filled =
        weft::compress_into(out, floats({3, 2}, {-1, -2, -3, -4, -5, -6}), holding<bool>({3}, {true, false, true}), 0);
    CHECK(filled.origin() == out.origin());
    CHECK(text_of(filled) == "[2, 2] -1 -2 -5 -6");
    CHECK(text_of(out) == "[4, 2] -1 -2 -5 -6 5 6 7 8");
    CHECK(WEFT_REFUSAL(weft::compress_into(writable_with<float>({1}), counting({2}), holding<bool>({2}, {true, true})))
          == "shape_mismatch, weft::compress: the destination has shape [1], but needs [2]");
}

TEST_CASE("indices may share memory with the destination")
{
    const auto both = writable_with<float>({4}, {3, 2, 1, 0});
    weft::take_into(weft::flip(both), floats({4}, {0, 10, 20, 30}), weft::view<const float>(both), 0);
    CHECK(text_of(both) == "[4] 0 10 20 30");
}

TEST_CASE("gathering nothing from 2^40 rows costs nothing")
{
    CHECK(text_of(weft::take(floats({huge, 3, 0}), positions({1}, {2}), 1)) == "[1099511627776, 1, 0]");
    CHECK(text_of(weft::compress(floats({huge, 2, 0}), holding<bool>({2}, {true, false}), 1))
          == "[1099511627776, 1, 0]");
    CHECK(text_of(weft::take(weft::broadcast(counting({2}), {huge, 2}), positions({1}, {huge - 1}), 0))
          == "[1, 2] 1 2");
}

TEST_CASE("gathering into a destination allocates nothing in proportion to it")
{
    const auto out = writable_with<float>({long_side, long_side});
    const auto flat_out = weft::reshape_view(out, {-1});
    const auto x = floats({long_side, long_side});
    const auto indices = positions({long_side, long_side});
    const auto pairs = weft::reshape_view(indices, {-1, 2});
    const auto half_out = weft::slice_axis(flat_out, 0, 0, pairs.extents()[0]);
    const auto all = weft::broadcast(holding<bool>({}, {true}), flat_out.extents());
    const weft::gather_dims points{.collapsed_slice_dims = {0, 1}, .start_index_map = {0, 1}, .slice_sizes = {1, 1}};
    CHECK(bytes_allocated_by([&] { weft::take_into(out, weft::select(x, 0, 0), indices, 0); }) < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::take_along_axis_into(out, x, indices, 1); }) < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::gather_nd_into(half_out, x, pairs); }) < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::gather_into(half_out, x, pairs, points); }) < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::compress_into(flat_out, weft::transpose(x), all); }) < scratch_limit);
}

TEST_CASE("a long list of indices is checked, wherever the bad one is")
{
    const xt::xarray<int> x{{10, 20, 30}};
    for (const std::int64_t place : {0, 31'337, 99'999})
        for (const int given : {-4, -3, 2, 3})
        {
            CAPTURE(place);
            CAPTURE(given);
            std::vector<int> list(100'000, 1);
            list[static_cast<std::size_t>(place)] = given;
            const auto indices = weft::wrap(list.data(), {20'000, 5});
            if (given == -4 || given == 3)
            {
                CHECK_THROWS_AS(static_cast<void>(weft::take_along_axis(x, indices, 1)), weft::error);
                CHECK_THROWS_AS(static_cast<void>(weft::take(x, list, 1)), weft::error);
                continue;
            }
            const xt::xarray<int> taken = weft::take_along_axis(x, indices, 1);
            CHECK(taken(place / 5, place % 5) == (given < 0 ? 10 : 30));
            CHECK(weft::sum(taken)() == 2'000'000 + (given < 0 ? -10 : 10));
        }
}

TEST_SUITE_END();
}  // namespace support
