// depth_to_space and space_to_depth.
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("depth");

using weft::depth_mode;

TEST_CASE("depth_to_space matches its definition") { check_against_reference(drive::depth_to_space); }
TEST_CASE("space_to_depth matches its definition") { check_against_reference(drive::space_to_depth); }

TEST_CASE("the default depth mode is DCR")
{
    CHECK(text_of(weft::depth_to_space(counting({1, 8, 1, 1}), 2)) == "[1, 2, 2, 2] 1 3 5 7 2 4 6 8");
    CHECK(text_of(weft::space_to_depth(counting({1, 2, 2, 2}), 2)) == "[1, 8, 1, 1] 1 5 2 6 3 7 4 8");
    static_assert(*weft::infer::depth_to_space({1, 8, 3, 5}, 2) == dims{1, 2, 6, 10});
}

TEST_CASE("blocks that do not fit are refused")
{
    using weft::infer::depth_to_space, weft::infer::space_to_depth;
    CHECK(verdict_of(depth_to_space({4, 2, 2}, 2))
          == "rank_mismatch, weft::depth_to_space: shape [4, 2, 2] is not [N, C, H, W]");
    CHECK(verdict_of(space_to_depth({1, 4, 2, 2}, 0))
          == "invalid_argument, weft::space_to_depth: blocksize is 0, but must be at least 1");
    CHECK(verdict_of(depth_to_space({1, 6, 2, 2}, 2))
          == "shape_mismatch, weft::depth_to_space: the channels of shape [1, 6, 2, 2] are no multiple of 4, the "
             "square of blocksize 2");
    CHECK(verdict_of(space_to_depth({1, 1, 2, 3}, 2))
          == "shape_mismatch, weft::space_to_depth: the height and width of shape [1, 1, 2, 3] must be multiples of "
             "blocksize 2");
    CHECK(verdict_of(depth_to_space({1, 4, 2, 2}, 2, depth_mode{2}))
          == "invalid_argument, weft::depth_to_space: 2 is not a depth_mode");
    CHECK(verdict_of(depth_to_space({1, 0, 2, 2}, huge)).starts_with("too_large"));
    CHECK(verdict_of(depth_to_space({1, 0, huge, 1}, 1 << 30)).starts_with("too_large"));
    CHECK(verdict_of(space_to_depth({1, huge, 0, 0}, 1 << 30)).starts_with("too_large"));
}

TEST_SUITE_END();
}  // namespace support
