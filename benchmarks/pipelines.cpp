// Pipelines against the same eager calls and against prepared plans: some named jobs, and then random chains.
//
// Usage: weft_pipelines [CHAINS [FIRST_SEED]]. A single chain is explained too.
#include <cmath>
#include <cstdio>
#include <string>

#include <malloc.h>

#include "extras/measure.hpp"
#include "support/chains.hpp"

namespace
{
using input = weft::view<const float>;

constexpr double seconds = 0.1;
constexpr std::int64_t megabyte = (1 << 20) / sizeof(float);

weft::view<float> noise(const weft::dims& shape)
{
    weft::view<float> x = weft::eval(weft::broadcast(xt::xarray<float>(0), shape));
    unsigned next = 1;
    for (float& value : x.span()) value = static_cast<float>((next = next * 1664525 + 1013904223) >> 24);
    return x;
}

/// Prints a row, and returns the pipeline's time over the eager calls'.
double compare(const std::string& name, const input& x, const std::function<void(const weft::view<float>&)>& eagerly,
               const std::function<weft::pipeline<float>(const weft::pipeline<float>&)>& job)
{
    const weft::view<float> out = noise(job(x).extents());
    const auto plan = weft::prepare(job, out, x);
    const std::map<std::string, Call> calls{{"eager", [&] { eagerly(out); }},
                                            {"pipeline", [&] { weft::assign(out, job(x)); }},
                                            {"plan", [&] { plan(out, x); }}};
    Row time = fastest(calls, seconds);
    if (time["pipeline"] > time["eager"]) time = fastest(calls, 4 * seconds);  // a loss may be a busy spell
    std::printf("| %.1f | %.2f | %.2f | %zu | %zu | %s |\n", time["eager"] * 1e6, time["pipeline"] / time["eager"],
                time["plan"] / time["pipeline"], peak_heap_bytes(calls.at("eager")) >> 10,
                peak_heap_bytes(calls.at("pipeline")) >> 10, name.c_str());
    return time["pipeline"] / time["eager"];
}

/// A step that is used twice is stored by the eager calls, and is a stage of the pipeline.
template <class X>
auto shared(const X& step)
{
    if constexpr (weft::detail::piped<X>) return weft::lazy(step);
    else return weft::as_view(weft::eval(step));
}

/// `job` takes a view or a pipeline.
template <class Job>
void compare_job(const char* name, const weft::dims& shape, const Job& job)
{
    const input x = noise(shape);
    compare(name, x, [&](const weft::view<float>& out) { weft::assign(out, job(x)); }, job);
}

void compare_named_jobs()
{
    const weft::pool_options square{.kernel_shape = {3, 3}, .pads = {1, 1, 1, 1}};
    compare_job("softmax of short rows", {40'000, 40}, [](const auto& x) {
        auto powers = shared(xt::exp(x - weft::amax(x, 1, weft::keep_dims)));
        auto totals = weft::sum(powers, 1, weft::keep_dims);
        return std::move(powers) / std::move(totals);
    });
    compare_job("softmax over channels", {2, 19, 200, 300}, [](const auto& x) {
        auto powers = shared(xt::exp(x - weft::amax(x, 1, weft::keep_dims)));
        auto totals = weft::sum(powers, 1, weft::keep_dims);
        return std::move(powers) / std::move(totals);
    });
    compare_job("unsharp mask", {1, 3, 1080, 1920},
                [&](const auto& x) { return x * 1.5F - weft::average_pool(x, square) * 0.5F; });
    compare_job("opening", {8, 32, 90, 90},
                [&](const auto& x) { return -weft::max_pool(-weft::max_pool(x, square), square); });
    compare_job("shrink, scale and border", {3, 1000, 1500}, [](const auto& x) {
        const weft::resize_options half{.sizes = {500, 750}, .axes = {1, 2}, .mode = weft::resize_mode::linear};
        return weft::pad(weft::resize(x, half) / 255.0F, {.low = {0, 125, 0}, .high = {0, 125, 0}}) - 0.5F;
    });
    compare_job("a small layer norm", {4, 64}, [](const auto& x) {
        auto centred = shared(x - weft::mean(x, -1, weft::keep_dims));
        auto scale = shared(1.0F / xt::sqrt(weft::mean(centred * centred, -1, weft::keep_dims) + 1e-5F));
        return std::move(centred) * std::move(scale);
    });
    compare_job("eight steps of a periodic stencil", {1024, 1024}, [](const auto& x) {
        auto now = shared(x * 1.0F);
        for (int step = 0; step < 8; ++step)
            now =
                shared(weft::roll(now, 1, 0) + weft::roll(now, -1, 0) + weft::roll(now, 1, 1) + weft::roll(now, -1, 1));
        return now;
    });
    compare_job("enlarge and add", {64, 60, 90},
                [](const auto& x) { return weft::repeat(weft::repeat(x, 3, 2), 3, 1) + 1.0F; });
}

/// Every tensor in a chain has from 1 to 16 MiB.
double compare_chain(std::uint64_t seed, bool explains)
{
    support::seeded_choices source(seed);
    weft::dims shape = source.list(static_cast<std::size_t>(source.between(2, 4)), 1, 3);
    for (const std::int64_t size = megabyte << source.below(3); weft::detail::element_count(shape) < size;)
    {
        std::int64_t& extent = shape[std::max(source.below(shape.size()), source.below(shape.size()))];
        extent += source.between(1, extent);
    }
    const input x = noise(shape);
    const support::chain<float> links(source, x, static_cast<std::size_t>(source.between(2, 8)), megabyte,
                                      16 * megabyte);
    if (explains) std::printf("%s", weft::explain(links.lazily(x)).c_str());
    return compare(
        "seed " + std::to_string(seed) + ": " + to_string(shape) + "; " + links.text, x,
        [&](const weft::view<float>& out) { links.write_eagerly(out, x); },
        [&](const auto& lazy) { return links.lazily(lazy); });
}
}  // namespace

int main(int argc, char** argv)
try
{
    // Freed memory is kept, so that the eager calls pay no page faults for their temporaries.
    mallopt(M_MMAP_MAX, 0);              // NOLINT(concurrency-mt-unsafe): there is one thread
    mallopt(M_TRIM_THRESHOLD, 1 << 30);  // NOLINT(concurrency-mt-unsafe)
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::uint64_t chains = arguments.empty() ? 100 : std::stoull(arguments[0]);
    const std::uint64_t first = arguments.size() < 2 ? 0 : std::stoull(arguments[1]);
    std::puts("| eager, microseconds | pipeline / eager | plan / pipeline | eager, peak KiB | pipeline, peak KiB | job "
              "|\n|---|---|---|---|---|---|");
    if (arguments.size() < 2) compare_named_jobs();
    double logarithms = 0;
    double worst = 0;
    for (std::uint64_t seed = first; seed < first + chains; ++seed)
    {
        const double ratio = compare_chain(seed, chains == 1);
        logarithms += std::log(ratio);
        worst = std::max(worst, ratio);
    }
    if (chains > 0)
        std::printf("\nRandom chains, pipeline / eager: geometric mean %.2f, worst %.2f\n",
                    std::exp(logarithms / static_cast<double>(chains)), worst);
}
catch (const std::exception& fault)
{
    static_cast<void>(std::fprintf(stderr, "%s\n", fault.what()));
    return 1;
}
