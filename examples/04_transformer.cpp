// Tutorial 4: all that lies between a transformer's matrix products.
#include <cstddef>
#include <cstdint>
#include <numbers>

#include <weft/weft.hpp>
#include <xtensor/generators/xbuilder.hpp>

#include "04_decoder.hpp"
#include "04_language_model.hpp"
#include "support/check.hpp"
#include "support/numbered.hpp"

namespace
{
using Floats = xt::xarray<float>;

// A vision transformer's tokens are the image's patches, flattened: [C, H, W] becomes [patches, C * side * side].
// Splitting an axis in two is free, and so is a transpose. The last reshape cannot be said in strides, so it copies.
weft::view<const float> patchify(const weft::view<const float>& image, std::size_t side)
{
    const auto split = weft::reshape(image, {image.shape(0), image.shape(1) / side, side, image.shape(2) / side, side});
    return weft::reshape(weft::transpose(split, {1, 3, 0, 2, 4}), {-1, image.shape(0) * side * side});
}

void patches_become_tokens()
{
    const Floats image = numbered({2, 4, 4});
    const auto tokens = patchify(image, 2);
    check(tokens.extents() == weft::dims{4, 8}, "two 4x4 planes make four tokens of eight values");
    check(weft::select(tokens, 0, 1) == Floats{2, 3, 6, 7, 18, 19, 22, 23}, "token 1 is the top right of both planes");
}

// A Swin block attends within small windows. Every second block first rolls the grid by half a window, so that
// information crosses the last block's borders.
void windows_shift_and_return()
{
    const Floats grid = numbered({4, 4, 1});  // row, column, feature

    // [4, 4, features] seen as [window row, window column, 2, 2, features].
    const auto as_windows = [](Floats& x) { return weft::swapaxes(weft::reshape_view(x, {2, 2, 2, 2, -1}), 1, 2); };

    Floats shifted = weft::roll(grid, {-1, -1}, {0, 1});  // both axes in one pass
    const Floats windows = weft::reshape(as_windows(shifted), {4, 4, -1});
    check(weft::select(windows, 2, 0) == Floats{{5, 6, 9, 10}, {7, 4, 11, 8}, {13, 14, 1, 2}, {15, 12, 3, 0}},
          "the first window holds the grid's centre, and the last its corners");

    // Attention would run here. To undo the partition, write through the view that made it.
    Floats merged = xt::zeros_like(grid);
    weft::assign(as_windows(merged), weft::reshape(windows, {2, 2, 2, 2, -1}));
    check(weft::roll(merged, {1, 1}, {0, 1}) == grid, "merging and rolling back restores the grid");
}

// An embedding table is often kept in bfloat16. take moves its bits untouched; arithmetic on them is done in float.
void tokens_become_vectors()
{
    const auto table = numbered<weft::bfloat16>({50, 4});  // vocabulary, feature
    const xt::xarray<std::int32_t> ids{{7, 0, 49}, {7, 7, 1}};

    const auto embedded = weft::take(table, ids, 0);
    check(weft::dims(embedded.shape()) == weft::dims{2, 3, 4}, "the indices' shape takes the place of the axis");
    const Floats last_word = xt::cast<float>(weft::select(weft::select(embedded, 0, 0), 0, -1));
    check(last_word == Floats{196, 197, 198, 199}, "each id fetches its row");

    // An index outside the table is an error, unless `bounds` says otherwise.
    const auto padded = weft::take(table, {1, 1000}, 0, weft::bounds::drop);
    check(weft::eval(xt::cast<float>(padded)) == Floats{{4, 5, 6, 7}, {0, 0, 0, 0}}, "a dropped index reads zeros");
}

// Decoding adds one position to the key-value cache at each step. Updating in place costs only that position.
// An append to a full cache is refused.
void the_cache_grows_in_place()
{
    Floats cache = xt::zeros<float>({2, 1024, 4});  // head, position, feature
    const Floats projected = numbered({3, 8});      // position, head and feature together

    for (std::int64_t position = 0; position < 3; ++position)
    {
        const auto keys = weft::reshape(weft::select(projected, 0, position), {2, 1, 4});
        weft::dynamic_update_slice_inplace(cache, keys, {0, position, 0});
    }

    // Attention reads the filled part through a view.
    const auto filled = weft::slice_axis(cache, 1, 0, 3);
    check(filled == weft::swapaxes(weft::reshape(projected, {3, 2, 4}), 0, 1), "each head has its keys in order");
    check(cache(1, 3, 0) == 0, "later positions are untouched");

    bool is_full = false;
    try
    {
        weft::dynamic_update_slice_inplace(cache, numbered({2, 1, 4}), {0, 1024, 0});
    }
    catch (const weft::error& refused)
    {
        is_full = refused.kind() == weft::error_kind::index_out_of_range;
    }
    check(is_full && cache(1, 1023, 0) == 0, "a position past the end is refused, and nothing is written");
}

// The same small job for every token is what weft::prepare is for. 04_decoder.hpp prepares it.
void one_plan_decodes_every_token()
{
    const Floats table{{1, 1, 1, 1}, {2, -2, 2, -2}, {0, 0, 0, 6}};  // vocabulary, feature
    Floats cache = xt::zeros<float>({2, 3, 2});                      // head, position, feature
    const Decoder decoder(weft::as_view(table), weft::as_view(cache));

    std::int64_t position = 0;
    for (const std::int64_t token : {1, 0, 2})
    {
        const float angle = static_cast<float>(position) * std::numbers::pi_v<float> / 2;
        const float angles[] = {angle, angle};
        decoder.step(token, position++, angles);
    }
    const Floats keys{{{1, -1}, {-1, 1}, {0, 0}}, {{1, -1}, {-1, 1}, {0, -2}}};
    check(xt::allclose(cache, keys, 0, 1e-5), "each token is normalised, and turns a quarter more than the last");
}

// 04_language_model.hpp has every step from a token to the next.
void tokens_are_drawn()
{
    const Embeddings table{weft::reshape(xt::xarray<std::uint8_t>{0x8f, 0x88, 0x88, 0x8f, 0xf8, 0x88}, {3, 1, 2}),
                           weft::reshape(Floats{1, 0.5F, 2}, {3, 1, 1})};
    check(table.rows({2, 0}) == Floats{{0, 0, 14, 0}, {7, 0, 0, 0}}, "a row is its nibbles, less 8, times its scale");

    const Floats logits = xt::log(Floats{0.1F, 0.5F, 0.15F, 0.25F});
    check(sample(logits, {1, 4, 1}, 0.8F) == 2, "the draw falls among the tokens in order of probability");
    check(sample(logits, {1, 4, 0.7F}, 0.99F) == 3 && sample(logits, {1, 1, 1}, 0.99F) == 1,
          "top-p and top-k cut the tail");
    check(sample(logits, {0.05F, 4, 1}, 0.99F) == 1, "a low temperature leaves only the best");

    // This model's last matrix favours the token after the one that it has read.
    LanguageModel model(weft::roll(xt::sign(table.rows({0, 1, 2})), 1, 0), 16);
    xt::xarray<std::int64_t> text{0};
    for (const float uniform : {0.3F, 0.9F, 0.1F, 0.6F})
    {
        const Floats embedded = table.rows({text.back()});
        const xt::xarray<std::int64_t> next{sample(model.step(weft::flatten(embedded)), {0.7F, 2, 0.9F}, uniform)};
        text = weft::concatenate({text, next}, 0);
    }
    check(text == xt::xarray<int>{0, 1, 2, 0, 1}, "the model counts, over a cache that grows");
}
}  // namespace

int main()
{
    patches_become_tokens();
    windows_shift_and_return();
    tokens_become_vectors();
    the_cache_grows_in_place();
    one_plan_decodes_every_token();
    tokens_are_drawn();
}
