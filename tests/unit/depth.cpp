// depth_to_space and space_to_depth.
#include "support/reference.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("depth");

namespace
{
using weft::depth_mode;

/// ONNX defines both operations as a reshape, a transpose and a reshape.
tensor spread_by_definition(const tensor& x, i64 b, depth_mode mode)
{
    require(x.rank() == 4 && b >= 1);
    const i64 area = extent_of(wide{b} * b);
    require(x.shape[1] % area == 0);
    const i64 n = x.shape[0], c = x.shape[1] / area, h = x.shape[2], w = x.shape[3];
    const dims shape{n, c, extent_of(wide{h} * b), extent_of(wide{w} * b)};
    if (x.count() == 0) return {*x.type, shape};
    const tensor blocks = mode == depth_mode::dcr
                              ? reference::transpose(reference::reshape(x, {n, b, b, c, h, w}), {0, 3, 4, 1, 5, 2})
                              : reference::transpose(reference::reshape(x, {n, c, b, b, h, w}), {0, 1, 4, 2, 5, 3});
    return reference::reshape(blocks, shape);
}

tensor stacked_by_definition(const tensor& x, i64 b, depth_mode mode)
{
    require(x.rank() == 4 && b >= 1 && x.shape[2] % b == 0 && x.shape[3] % b == 0);
    const i64 n = x.shape[0], c = x.shape[1], h = x.shape[2] / b, w = x.shape[3] / b;
    const dims shape{n, extent_of(wide{c} * extent_of(wide{b} * b)), h, w};
    if (x.count() == 0) return {*x.type, shape};
    const dims order = mode == depth_mode::dcr ? dims{0, 3, 5, 1, 2, 4} : dims{0, 1, 3, 5, 2, 4};
    return reference::reshape(reference::transpose(reference::reshape(x, {n, c, h, b, w, b}), order), shape);
}

template <bool Spreading>
void drive_blocks(trial& t)
{
    const element& type = moved_types::pick(t);
    const i64 side = t.between(1, 4);
    dims shape = t.shape(4, type, side * side);
    shape[Spreading ? 1 : 2] *= side;
    shape[Spreading ? 1 : 3] *= side;
    const placed x = t.input("x", type, t.spoiled_shape(shape));
    const i64 b = t.argument("blocksize", side);
    const depth_mode mode = t.option("mode", {depth_mode::dcr, depth_mode::crd});
    const expectation expected = t.expect(
        [&] { return Spreading ? spread_by_definition(x.read(), b, mode) : stacked_by_definition(x.read(), b, mode); },
        Spreading ? weft::infer::depth_to_space(x.shape, b, mode) : weft::infer::space_to_depth(x.shape, b, mode));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type,
            [&] {
                return copy_of(Spreading ? weft::depth_to_space(readable<T>(x), b, mode)
                                         : weft::space_to_depth(readable<T>(x), b, mode));
            },
            [&](const placed& out) {
                if (Spreading) weft::depth_to_space_into(writable<T>(out), readable<T>(x), b, mode);
                else weft::space_to_depth_into(writable<T>(out), readable<T>(x), b, mode);
            });
    });
}
}  // namespace

TEST_CASE("depth_to_space matches its definition") { check_against_reference(drive_blocks<true>); }
TEST_CASE("space_to_depth matches its definition") { check_against_reference(drive_blocks<false>); }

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
