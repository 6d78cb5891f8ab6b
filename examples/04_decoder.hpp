// Part of tutorial 4: the work on one token before attention, as a prepared plan.
//
// At batch 1 the tensors are so small that checking and planning each call would take longer than its work. A plan does
// that once. Running it allocates nothing and takes no lock.
#pragma once

#include <cstdint>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>

class Decoder
{
public:
    using Floats = weft::pipeline<float>;

    /// `table` is [vocabulary, features], and `cache` is [heads, positions, features / heads]. Both are borrowed.
    Decoder(const weft::view<const float>& table, const weft::view<float>& cache) : cache_(cache)
    {
        // The job is called once, with a pipeline for each input. What it captures is read by every run.
        const auto job = [&](const weft::pipeline<std::int64_t>& token, const Floats& angles) {
            const Floats x = weft::take(table, token, 0);
            const Floats normalised = weft::rms_norm(x, 1.0F, {.epsilon = 1e-6});
            return rotated(weft::reshape(normalised, {cache.shape(0), 1, cache.shape(2)}), angles);
        };

        // These only show the layouts of the destination and the inputs. The plan keeps nothing of them.
        const xt::xarray<std::int64_t> token{0};
        const xt::xarray<float> angles = xt::zeros<float>({cache.shape(2)});
        plan_ = weft::prepare(job, slot(0), token, angles);
    }

    /// Puts a token's key in the cache. A token or a position that is out of range is refused, and nothing is written.
    void step(std::int64_t token, std::int64_t position, const float* angles) const
    {
        plan_(slot(position), &token, angles);  // each is a tensor, or a pointer to memory of the same layout
    }

private:
    /// Rotary position embedding: feature i and feature i + half turn together.
    static Floats rotated(const Floats& x, const Floats& angles)
    {
        const auto halves = weft::split(x, 2, -1);
        return x * xt::cos(angles) + weft::concatenate({-halves[1], halves[0]}, -1) * xt::sin(angles);
    }

    /// Every position has the same shape and strides, so one plan serves them all.
    weft::view<float> slot(std::int64_t position) const
    {
        return weft::dynamic_slice(cache_, {0, position, 0}, {cache_.shape(0), 1, cache_.shape(2)},
                                   weft::bounds::error);
    }

    weft::view<float> cache_;
    weft::prepared_plan<float, std::int64_t, float> plan_;
};
