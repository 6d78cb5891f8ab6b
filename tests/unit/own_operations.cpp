// weft::map_tiles. The random chains hold it against other tilings.
#include <atomic>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("own operations");

namespace
{
using tile_out = const weft::view<float>&;
using tile_in = const weft::view<const float>&;

/// Through pointers to the rows, so it is right only if those are contiguous.
void add_rows(tile_out out, tile_in a, const weft::view<const std::uint8_t>& b)
{
    for (std::size_t i = 0; i < out.shape(0); ++i)
        for (std::size_t j = 0; j < out.shape(1); ++j)
            (&out(i, 0))[j] = (&a(i, 0))[j] + static_cast<float>((&b(i, 0))[j]);
}

void corner_sums(tile_out out, tile_in in)
{
    for (std::size_t i = 0; i < out.shape(0); ++i)
        for (std::size_t j = 0; j < out.shape(1); ++j) out(i, j) = in(i, j) + in(i + 2, j + 1);
}
}  // namespace

TEST_CASE("tiles have contiguous rows, whatever the layouts, and inputs broadcast")
{
    const auto a = weft::flip(weft::transpose(counting({700, 900})));
    const auto out = weft::transpose(writable_with<float>({700, 900}));
    for (const dims& shape : {dims{900, 1}, dims{1, 700}, dims{1, 1}})
    {
        const weft::view<const std::uint8_t> b = xt::cast<std::uint8_t>(xt::fmod(counting(shape), 200.0F));
        const auto want = weft::eval(a + b);
        CHECK((weft::map_tiles<float>(add_rows, {}, a, b) == want));
        weft::map_tiles_into(out, add_rows, {}, weft::lazy(a), b);
        CHECK((out == want));
    }
}

TEST_CASE("a window gives each tile its halo, by tiles, in place, and in a plan that allocates nothing")
{
    const auto x = writable_counting({1000, 600});
    const auto job = [](auto in) {
        return weft::map_tiles<float>(corner_sums, {.window = {3, 2}, .name = "corners"},
                                      weft::pad(in, {.low = {1, 0}, .high = {1, 1}}));
    };
    const auto padded = weft::pad(x, {.low = {1, 0}, .high = {1, 1}});
    const auto want = weft::eval(weft::slice(padded, {0, 0}, {1000, 600}) + weft::slice(padded, {2, 1}, {1002, 601}));
    const std::string text = weft::explain(job(weft::lazy(x)));
    CHECK((text.find("corners [1000, 600]") != std::string::npos && text.find(" tiles of ") != std::string::npos));
    CHECK((weft::eval(job(weft::lazy(x))) == want));
    const auto plan = weft::prepare(job, x, x);
    CHECK(bytes_allocated_by([&] { plan(x, x); }) == 0);
    CHECK((x == want));
}

TEST_CASE("whole axes are never split, even if only a part of them is read, and the function sees only real data")
{
    std::atomic<int> calls = 0;
    const auto ends = [&calls](tile_out out, tile_in row, tile_in gain) {
        ++calls;
        REQUIRE((out.shape(1) == 2 && row.shape(1) == 300 && gain.shape(1) == 1 && row(0, 0) > 0));
        for (std::size_t i = 0; i < out.shape(0); ++i) out(i, 0) = row(i, 0), out(i, 1) = row(i, 299) * gain(i, 0);
    };
    const auto job = [&](auto in) {
        const weft::tile_options rows{.whole_axes = {-1}, .whole_sizes = {2}};
        return weft::select(weft::map_tiles<float>(ends, rows, in, floats({1, 1}, {2})), 1, 1);
    };
    const auto x = counting({2000, 300});
    const auto out = writable_with<float>({2000});
    const auto plan = weft::prepare(job, out, x);
    CHECK(calls == 0);
    plan(out, x);
    CHECK(calls > 1);
    CHECK((out == weft::eval(weft::select(x, 1, -1) * 2.0F)));
}

TEST_CASE("a large input that every tile sees whole does not make the result be stored")
{
    const auto first_rows = [](tile_out out, tile_in rows, tile_in /*matrix*/) { weft::assign(out, rows); };
    const auto rows = weft::lazy(weft::broadcast(floats({512}), {32768, 1, 512}));
    const std::string text =
        weft::explain(weft::map_tiles<float>(first_rows, {.whole_axes = {1, 2}}, rows, floats({1, 512, 512})));
    CHECK(text.find("stored") == std::string::npos);
}

TEST_CASE("a job may evaluate a map_tiles whose function writes through weft")
{
    const auto negate = [](tile_out out, tile_in in) { weft::assign(out, -in); };
    const auto x = counting({2});
    const auto out = writable_with<float>({2});
    const auto job = [&](auto in) { return in * weft::eval(weft::map_tiles<float>(negate, {}, x)); };
    weft::prepare(job, out, x)(out, x);
    CHECK(text_of(out) == "[2] -1 -4");
}

TEST_CASE("map_tiles takes scalars and empty tensors")
{
    const auto negate = [](tile_out out, tile_in in) { weft::assign(out, -in); };
    CHECK(text_of(weft::map_tiles<float>(negate, {}, floats({}, {3}))) == "[] -3");
    CHECK(text_of(weft::map_tiles<float>(negate, {}, floats({0, 4}))) == "[0, 4]");
    const auto count = [](tile_out out, tile_in in) { out.fill(static_cast<float>(in.shape(1)) + 1); };
    CHECK(text_of(weft::map_tiles<float>(count, {.whole_axes = {1}, .whole_sizes = {1}}, floats({2, 0})))
          == "[2, 1] 1 1");
}

TEST_CASE("map_tiles refuses inputs and options that do not match, by its name")
{
    const auto refusal = [](const weft::tile_options& options, const dims& a, const dims& b) {
        const std::string text =
            WEFT_REFUSAL(weft::map_tiles<float>(add_rows, options, floats(a), holding<std::uint8_t>(b)));
        CHECK(text.starts_with(verdict_of(weft::infer::map_tiles(options, {a, b}))));
        return text;
    };
    CHECK(refusal({.name = "my {} sum"}, {2, 3}, {2, 4})
          == "shape_mismatch, weft::map_tiles: inputs have extents 3 and 4 on axis 1, which is not in whole_axes, in "
             "my {} sum");
    CHECK(refusal({}, {2, 3}, {3}) == "rank_mismatch, weft::map_tiles: inputs of shapes [2, 3] and [3] differ in rank");
    CHECK(refusal({.window = {3, 1}}, {2, 3}, {1, 3})
          == "invalid_argument, weft::map_tiles: window [3, 1] is longer than the inputs' extent 2 on axis 0");
    CHECK(refusal({.window = {0, 1}}, {2, 3}, {2, 3}).starts_with("invalid_argument"));
    CHECK(refusal({.window = {1}}, {2, 3}, {2, 3}).starts_with("rank_mismatch"));
    CHECK(refusal({.whole_axes = {2}}, {2, 3}, {2, 3}).starts_with("axis_out_of_range"));
    CHECK(refusal({.whole_sizes = {2}}, {2, 3}, {2, 3}).starts_with("rank_mismatch"));
    CHECK(refusal({.whole_axes = {0, 1}, .whole_sizes = {huge, huge}}, {2, 3}, {2, 3}).starts_with("too_large"));
}

TEST_SUITE_END();
}  // namespace support
