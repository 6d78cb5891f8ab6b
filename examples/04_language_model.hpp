// Part of tutorial 4: a small language model, from 4-bit embeddings to the next token. Only its matrix products are not
// weft's: each is a broadcast and a sum here, where a real engine would call a BLAS.
#pragma once

#include <cmath>
#include <cstdint>

#include <weft/weft.hpp>
#include <xtensor/core/xoperation.hpp>
#include <xtensor/generators/xbuilder.hpp>

/// A row is blocks of 4-bit weights, each with a scale. A block of `n` bytes holds weights `i` and `i + n` in byte `i`.
struct Embeddings
{
    xt::xarray<std::uint8_t> packed;  // token, block, byte
    xt::xarray<float> scales;         // token, block, 1

    /// Only the rows that are asked for are unpacked.
    xt::xarray<float> rows(const xt::xarray<std::int64_t>& tokens) const
    {
        const auto bytes = weft::take(weft::lazy(packed), weft::lazy(tokens), 0);
        const auto weights = weft::concatenate({xt::cast<float>(bytes & 15), xt::cast<float>(bytes >> 4)}, -1);
        return weft::reshape((weights - 8.0F) * weft::take(weft::lazy(scales), tokens, 0), {tokens.size(), -1});
    }
};

/// One layer with one head, whose weights are all the identity.
class LanguageModel
{
public:
    LanguageModel(const xt::xarray<float>& unembedding, std::size_t positions)
        : unembedding_(unembedding), cache_(xt::zeros<float>({positions, unembedding.shape(1)}))
    {
    }

    /// The logits that follow one more token, given its embedding.
    xt::xarray<float> step(const weft::view<const float>& embedded)
    {
        const auto x = weft::rms_norm(embedded, 1.0F);
        weft::assign(weft::select(cache_, 0, length_++), x);

        // The filled part of the cache is longer at each step. Eager calls need no plan for that.
        const auto past = weft::slice_axis(cache_, 0, 0, length_);
        const auto attention = weft::softmax(weft::sum(past * x, 1) / std::sqrt(static_cast<float>(x.size())), 0);
        const xt::xarray<float> mixed = embedded + weft::sum(past * weft::expand_dims(attention, {1}), 0);

        const auto gate = weft::rms_norm(mixed, 1.0F);
        return weft::sum(unembedding_ * weft::rms_norm(mixed + weft::silu(gate) * gate, 1.0F), 1);
    }

private:
    xt::xarray<float> unembedding_;  // token, feature
    xt::xarray<float> cache_;        // position, feature
    std::int64_t length_ = 0;
};

struct Sampling
{
    float temperature;
    std::int64_t top_k;
    float top_p;
};

/// Draws a token, given a `uniform` number that is at least 0 and below 1.
inline std::int64_t sample(const xt::xarray<float>& logits, Sampling how, float uniform)
{
    const auto [best, tokens] = weft::top_k(logits, how.top_k, 0);  // sorted, best first
    const auto totals = weft::cumsum(weft::softmax(best / how.temperature, 0), 0);

    // Top-p keeps the fewest tokens whose probabilities reach it. The last total may round to just below 1, so both
    // searches leave it out.
    const std::int64_t last = weft::searchsorted(weft::slice_axis(totals, 0, 0, -1), how.top_p)();
    return tokens(
        weft::searchsorted(weft::slice_axis(totals, 0, 0, last), uniform * totals(last), weft::side::right)());
}
