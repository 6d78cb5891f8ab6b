// concatenate, stack, tile, repeat, roll and pad.
#include <vector>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("assembly");

TEST_CASE("concatenate matches its definition") { check_against_reference(drive::concatenate); }
TEST_CASE("stack matches its definition") { check_against_reference(drive::stack); }
TEST_CASE("tile matches its definition") { check_against_reference(drive::tile); }
TEST_CASE("repeat matches its definition") { check_against_reference(drive::repeat); }
TEST_CASE("roll matches its definition") { check_against_reference(drive::roll); }
TEST_CASE("pad matches its definition") { check_against_reference(drive::pad, 2); }

TEST_CASE("a braced list may mix containers, layouts and views")
{
    const xt::xarray<float> rows{{1, 2}, {3, 4}};
    const xt::xarray<float, xt::layout_type::column_major> columns{{5, 6}, {7, 8}};
    CHECK(text_of(weft::concatenate({rows, columns, weft::transpose(rows)}, 1)) == "[2, 6] 1 2 5 6 1 3 3 4 7 8 2 4");
    CHECK(text_of(weft::stack({rows, rows}, -1)) == "[2, 2, 2] 1 1 2 2 3 3 4 4");
    CHECK(text_of(weft::stack(std::vector{rows, rows}, 0)) == "[2, 2, 2] 1 2 3 4 1 2 3 4");
    const auto out = writable_with<float>({4, 2});
    weft::concatenate_into(out, {columns, rows}, 0);
    CHECK(text_of(out) == "[4, 2] 5 6 7 8 1 2 3 4");
}

TEST_CASE("an _into form never resizes, and a result of too many bytes is never allocated")
{
    xt::xarray<float> out{7, 8, 9};
    CHECK(WEFT_REFUSAL(weft::tile_into(out, counting({2}), {2}))
          == "shape_mismatch, weft::tile: the destination has shape [3], but needs [4]");
    CHECK(text_of(out) == "[3] 7 8 9");
    CHECK(WEFT_REFUSAL(weft::tile(counting({2}), {i64{1} << 61}))
          == "too_large, weft::tile: shape [4611686018427387904] holds more than 9223372036854775807 bytes");
}

TEST_CASE("a lazy input is evaluated once")
{
    int calls = 0;
    const auto counted = xt::make_lambda_xfunction(
        [&calls](float value) {
            ++calls;
            return value;
        },
        counting({3}));
    CHECK(text_of(weft::tile(counted, {2})) == "[6] 1 2 3 1 2 3");
    CHECK(calls == 3);
}

TEST_CASE("pad modes keep going past the extent")
{
    const auto padded = [](weft::pad_mode mode) {
        return text_of(weft::pad(counting({3}), {.low = {4}, .high = {5}, .mode = mode}));
    };
    CHECK(padded(weft::pad_mode::constant) == "[12] 0 0 0 0 1 2 3 0 0 0 0 0");
    CHECK(padded(weft::pad_mode::edge) == "[12] 1 1 1 1 1 2 3 3 3 3 3 3");
    CHECK(padded(weft::pad_mode::reflect) == "[12] 1 2 3 2 1 2 3 2 1 2 3 2");
    CHECK(padded(weft::pad_mode::symmetric) == "[12] 3 3 2 1 1 2 3 3 2 1 1 2");
    CHECK(padded(weft::pad_mode::wrap) == "[12] 3 1 2 3 1 2 3 1 2 3 1 2");
}

TEST_CASE("a negative edge crops after interior padding, but before the other modes")
{
    CHECK(text_of(weft::pad(counting({3}), {.low = {-1}, .high = {1}, .interior = {1}}, 9.0F)) == "[5] 9 2 9 3 9");
    CHECK(text_of(weft::pad(counting({4}), {.low = {-2}, .high = {3}, .mode = weft::pad_mode::wrap}))
          == "[5] 3 4 3 4 3");
}

TEST_CASE("shifts on one axis add up, and an empty axis has nothing to roll")
{
    CHECK(text_of(weft::roll(counting({5}), {1, 7}, {0, -1})) == "[5] 3 4 5 1 2");
    CHECK(text_of(weft::roll(counting({3}), {INT64_MAX, INT64_MAX}, {0, 0})) == "[3] 2 3 1");
    CHECK(text_of(weft::roll(floats({2, 0}), {-3}, {1})) == "[2, 0]");
}

TEST_CASE("counts and widths of 2^40 around a tiny result cost nothing")
{
    CHECK(text_of(weft::tile(floats({2, 0}), {1, huge})) == "[2, 0]");
    CHECK(text_of(weft::tile(floats({1, 0}), {huge, 1})) == "[1099511627776, 0]");
    CHECK(text_of(weft::repeat(floats({1, 0}), huge, 0)) == "[1099511627776, 0]");
    CHECK(text_of(weft::repeat(floats({2, 0}), dims{huge, 0}, 0)) == "[1099511627776, 0]");
    CHECK(text_of(weft::roll(floats({huge, 0}), {3}, {0})) == "[1099511627776, 0]");
    CHECK(text_of(weft::pad(counting({2}), {.low = {-huge}, .high = {1}, .interior = {huge}})) == "[3] 0 2 0");
    CHECK(text_of(weft::pad(counting({2}), {.low = {huge}, .high = {-huge}}, 7.0F)) == "[2] 7 7");
    CHECK(text_of(weft::pad(floats({2, 0}), {.low = {huge - 2, 0}, .high = {0, 0}, .mode = weft::pad_mode::reflect}))
          == "[1099511627776, 0]");
}

TEST_CASE("assembling into a destination allocates nothing in proportion to it")
{
    const auto out = writable_with<float>({long_side, long_side});
    const auto whole = floats({long_side, long_side});
    const auto half = weft::slice_axis(whole, 1, 0, long_side / 2);
    const std::vector<weft::view<const float>> halves{half, half};
    CHECK(bytes_allocated_by([&] { weft::concatenate_into(out, halves, 1); }) < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::stack_into(weft::reshape_view(out, {long_side, -1, 2}), halves, 2); })
          < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::tile_into(out, half, {2}); }) < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::repeat_into(out, half, i64{2}, 1); }) < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::roll_into(out, whole, {5, 7}, {0, 1}); }) < scratch_limit);
    CHECK(bytes_allocated_by(
              [&] { weft::pad_into(out, half, {.low = {0, 24}, .high = {0, 1000}, .mode = weft::pad_mode::reflect}); })
          < scratch_limit);
    CHECK(bytes_allocated_by([&] { weft::pad_into(out, half, {.low = {0, 1}, .high = {0, 0}, .interior = {0, 1}}); })
          < scratch_limit);
}

TEST_SUITE_END();
}  // namespace support
