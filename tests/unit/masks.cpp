// Tensors of bool whose true bytes are not 1, as imaging libraries hand them over.
#include <array>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("masks");

namespace
{
/// Entry `i` is true unless `i` is a multiple of 4.
struct odd_mask
{
    static constexpr i64 length = 150;
    std::array<unsigned char, length> bytes{};
    weft::view<bool> flags = weft::wrap(reinterpret_cast<bool*>(bytes.data()), {length});

    odd_mask()
    {
        constexpr std::array<unsigned char, 4> pattern{0, 2, 255, 128};
        for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = pattern[i % 4];
    }
};

std::string first_and_last(const xt::xarray<int>& x) { return text_of(weft::take(x, {0, 1, 2, 3, -3, -2, -1}, 0)); }
}  // namespace

TEST_CASE("expressions read any byte but 0 as true")
{
    const odd_mask mask;
    const auto& flags = mask.flags;
    CHECK(first_and_last(flags) == "[7] 0 1 1 1 1 0 1");
    CHECK(first_and_last(!flags) == "[7] 1 0 0 0 0 1 0");
    CHECK(first_and_last(flags + weft::flip(flags)) == "[7] 1 1 2 2 2 1 1");
    CHECK(first_and_last(xt::where(flags, 5, 7)) == "[7] 7 5 5 5 5 7 5");
    CHECK(first_and_last(xt::equal(flags, true)) == "[7] 0 1 1 1 1 0 1");
}

TEST_CASE("so do the combiners")
{
    const odd_mask updates;
    const auto combined = [&](auto how, i64 length) {
        odd_mask x;
        const auto row = weft::expand_dims(weft::slice(x.flags, {1}, {1 + length}), 0);
        weft::put_inplace(row, {0}, weft::slice(updates.flags, {2}, {2 + length}), 0, how);
        return x.bytes[1];
    };
    for (const i64 length : {1, 12, 100})
    {
        CHECK(combined(weft::combine::multiply, length) == 1);
        CHECK(combined(weft::combine::min, length) == 1);
        CHECK(combined([](bool old, bool update) { return old != update; }, length) == 0);
    }
}

TEST_CASE("and true bytes tie in a pool")
{
    const odd_mask mask;
    const auto found =
        weft::max_pool_with_indices(weft::reshape(mask.flags, {1, 1, -1}), {.kernel_shape = {4}, .strides = {4}});
    CHECK(found.indices(0, 0, 0) == 1);
    CHECK(found.indices(0, 0, 30) == 121);
    CHECK(found.values(0, 0, 30));
}

TEST_SUITE_END();
}  // namespace support
