// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// Ranks and scans, and their shape rules.

#include <weft/weft.hpp>

#include <cstdint>

#include <doctest/doctest.h>

#include "release/common.hpp"

TEST_CASE("0.1.0: top_k and bottom_k")
{
    const floats x{5, 2, 5, 1};
    const weft::ranked<float> best = weft::top_k(x, 2, 0);
    CHECK((is(best.values, {2}, {5, 5}) && is<std::int64_t>(best.indices, {2}, {0, 2})));
    auto [found, places] = weft::bottom_k(x, 2, -1);
    CHECK((is(found, {2}, {1, 2}) && is<std::int64_t>(places, {2}, {3, 1})));
    weft::top_k_into(found, places, x, 2, 0);
    CHECK((found == best.values && places == best.indices));
    weft::bottom_k_into(found, places, x, 2, 0);
    CHECK((is(found, {2}, {1, 2}) && is<std::int64_t>(places, {2}, {3, 1})));

    static_assert(*infer::top_k({2, 5}, 3, 1) == dims{2, 3} && *infer::bottom_k({2, 5}, 1, 0) == dims{1, 5});
}

TEST_CASE("0.1.0: cumsum")
{
    const floats x{3, 1, 4};
    CHECK(both_are(weft::cumsum(x, 0), [&](floats& out) { weft::cumsum_into(out, x, 0); }, {3}, {3, 4, 8}));
    CHECK(both_are(weft::cumsum(x, 0, {.exclusive = true}),
                   [&](floats& out) { weft::cumsum_into(out, x, 0, {.exclusive = true}); }, {3}, {0, 3, 4}));
    CHECK(is(weft::cumsum(x, 0, {.reverse = true}), {3}, {8, 5, 4}));

    static_assert(*infer::cumsum({3}, 0) == dims{3} && *infer::cumsum({3}, 0, {.reverse = true}) == dims{3});
}

TEST_CASE("0.1.0: nonzero")
{
    const floats x{{0, 8}, {6, 0}};
    CHECK(is<std::int64_t>(weft::nonzero(x), {2, 2}, {0, 1, 1, 0}));
    longs room{{9, 9, 9}, {9, 9, 9}};
    CHECK(is<std::int64_t>(weft::nonzero_into(room, x), {2, 2}, {0, 1, 1, 0}));
    CHECK(is<std::int64_t>(room, {2, 3}, {0, 1, 9, 1, 0, 9}));

    static_assert(*infer::nonzero({2, 3}, 4) == dims{2, 4});
}
