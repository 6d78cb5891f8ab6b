// Tutorial 10: pipelines, which run a whole chain of operations in one pass over memory.
#include <iostream>
#include <string>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>

#include "support/check.hpp"
#include "support/numbered.hpp"

namespace
{
using Floats = xt::xarray<float>;
using Pipeline = weft::pipeline<float>;

bool mentions(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

// An eager call stores its whole result, and the next call reads it back. After weft::lazy the same calls only record
// what to do. The assignment then fills the destination a tile at a time, and what lies between stays in the cache.
void the_same_calls_in_one_pass()
{
    const Floats x = numbered({1, 16, 256, 256}) - 5e5F;
    const Floats bias = numbered({16, 1, 1});
    const weft::pool_options halve{.kernel_shape = {2, 2}, .strides = {2, 2}};

    const Pipeline pooled = weft::max_pool(weft::maximum(weft::lazy(x) + weft::lazy(bias), 0.0F), halve);
    check(pooled.extents() == weft::dims{1, 16, 128, 128}, "the shape is known, and nothing is computed yet");

    const Floats result = pooled;
    check(result == weft::max_pool(weft::maximum(x + bias, 0.0F), halve), "it gives what the eager calls give");

    // explain lists the stages, and then the passes over memory. Here there is one, and its buffers fit the cache.
    std::cout << weft::explain(pooled);
    check(!mentions(weft::explain(pooled), "stored whole"), "the 4 MiB between the two stages are never stored");
}

// Every pipeline of floats has one type, so a plain function takes and returns them. Arithmetic gives an xtensor
// expression, which is computed again wherever it is used. Make it a pipeline, and its readers share it.
Pipeline softmax(const Pipeline& x)
{
    const Pipeline powers = xt::exp(x - weft::amax(x, -1, weft::keep_dims));
    return powers / weft::sum(powers, -1, weft::keep_dims);
}

void functions_compose()
{
    const Floats logits = numbered({2000, 300}) / 1e4F;
    const Floats totals = weft::sum(softmax(logits), -1);  // a tensor converts to a pipeline
    check(xt::allclose(totals, 1.0F), "each row of a softmax adds up to 1");

    // Each strip takes whole rows, so that the logits are read from memory once.
    std::cout << weft::explain(softmax(logits));
}

// Some operations need all of their input at once. They work in a pipeline too, but make a pass of their own.
void some_stages_are_stored()
{
    const Floats x = numbered({600, 600});
    const Pipeline masked = weft::put(weft::lazy(x) * 0.5F, {0, 599}, 0.0F, 0) + 1.0F;
    std::cout << weft::explain(masked);
    check(mentions(weft::explain(masked), "stored whole"), "explain says what is stored, and why");
}

// weft::lazy borrows an array that has a name, and reads it when the pipeline runs. The destination may be one of them.
void it_reads_its_inputs_when_it_runs()
{
    Floats x{1, 2, 3};
    const Pipeline mixed = weft::roll(weft::lazy(x), 1, 0) + weft::lazy(x);
    x(0) = 10;
    weft::assign(x, mixed);
    check(x == Floats{13, 12, 5}, "the result is as if every input had been read first");
}
}  // namespace

int main()
{
    the_same_calls_in_one_pass();
    functions_compose();
    some_stages_are_stored();
    it_reads_its_inputs_when_it_runs();
}
