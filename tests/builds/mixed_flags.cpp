// A walk through weft that must run on a processor without AVX.
//
// Compiled with AVX2, it only emits that build's copy of every function, for the linker to pick by mistake.
#include <cstdint>
#include <cstdio>
#include <string_view>

#include <weft/weft.hpp>

#if defined(__AVX2__)
#define WEFT_WALK walk_with_avx2
#else
#define WEFT_WALK walk
#endif

namespace
{
constexpr int side = 40;

bool refuses(const weft::view<const float>& x)
{
    try
    {
        static_cast<void>(weft::transpose(x, {0, 0, 1, 2}));
    }
    catch (const weft::error& refusal)
    {
        return std::string_view(refusal.what()).ends_with("names axis 0 twice");
    }
    return false;
}
}  // namespace

/// Returns how many results are wrong. Element (i, j) of the input is `side * i + j`.
int WEFT_WALK(const float* input, float* output, bool with_xarrays)
{
    int wrong = 0;
    const auto expect = [&](const auto& x, float last) {
        wrong += static_cast<float>(weft::as_view(x).flat(x.size() - 1)) != last;
    };
    const auto x = weft::wrap(input, {1, 1, side, side});
    const auto out = weft::wrap(output, {1, 1, side, side});
    const auto half = weft::wrap(output, {1, 1, side / 2, side / 2});
    const weft::pool_options halving{.kernel_shape = {2, 2}, .strides = {2, 2}};
    constexpr float top = side * side - 1;

    weft::assign(out, weft::swapaxes(x, 2, 3) + weft::flip(x));
    expect(out, top);
    weft::max_pool_into(half, x, halving);
    expect(half, top);
    weft::average_pool_into(half, x, halving);
    expect(half, top - (side + 1) / 2.0F);
    weft::pad_into(out, x, {.low = {0, 0, -1, -1}, .high = {0, 0, 1, 1}, .mode = weft::pad_mode::reflect});
    expect(out, top - side - 1);
    weft::roll_into(out, x, {1}, {3});
    expect(out, top - 1);
    weft::put_inplace(out, {-1}, 2.0F, 3, weft::combine::add);
    expect(out, top + 1);
    weft::put_inplace(out, {-1}, 2.0F, 3, [](float old, float update) { return old - update; });
    expect(out, top - 1);
    wrong += weft::infer::max_pool(x.extents(), halving).value() != half.extents();
    wrong += refuses(x) ? 0 : 1;
    if (!with_xarrays) return wrong;

    expect(weft::max_pool_with_indices(x, halving).indices, top);
    expect(weft::col2im(weft::im2col(x, {.block_shape = {2, 2}}), {side, side}, {.block_shape = {2, 2}}), top);
    expect(weft::concatenate({x, weft::reverse(x, {3})}, 3), top - side + 1);
    expect(weft::roll(weft::tile(x, {2, 1}), {1}, {3}), top - 1);
    expect(weft::reshape(weft::transpose(x), {-1}), top);
    expect(weft::take(x, {3, 1}, 3), top - side + 2);
    expect(weft::compress(x, weft::reshape(x, {-1}) < 5.0F), 4);
    expect(weft::put(x, {-1}, 2.0F, 3, weft::combine::add), top + 2);
    return wrong;
}

#if !defined(__AVX2__)
int main(int count, char** arguments)
try
{
    float input[side * side];
    float output[side * side];
    for (int i = 0; i < side * side; ++i) input[i] = static_cast<float>(i);
    const int wrong = walk(input, output, count < 2 || std::string_view(arguments[1]) != "--no-xarrays");
    if (wrong == 0) std::printf("%s gave every value\n", weft::instruction_set().data());
    return wrong;
}
catch (const weft::error& refusal)
{
    std::puts(refusal.what());
    return 1;
}
#endif
