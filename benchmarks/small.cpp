// Calls on a few hundred elements, where the cost of a call is all that counts. Each is timed against a plain loop
// whose extents are only known at run time. An argument picks the jobs whose names contain it.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numeric>
#include <string_view>
#include <vector>

#include <weft/weft.hpp>
#include <xtensor/generators/xbuilder.hpp>

namespace
{
using i64 = std::int64_t;

/// `value`, as a number that the compiler cannot know.
i64 unknown(i64 value)
{
    asm volatile("" : "+r"(value));
    return value;
}

/// The time of one call, in the quickest of many rounds.
template <class Call>
[[gnu::noinline]] double nanoseconds(const Call& call)
{
    constexpr int calls = 1000;
    double best = std::numeric_limits<double>::infinity();
    for (int round = 0; round < 200; ++round)
    {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < calls; ++i)
        {
            call();
            asm volatile("" ::: "memory");
        }
        const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
        best = std::min(best, spent.count() / calls);
    }
    return best;
}

/// One way to do every job, and the geometric mean of its times over the loops'.
struct column
{
    const char* name;
    double log_sum = 0;
    int rows = 0;
};

class table
{
public:
    explicit table(std::string_view wanted) : wanted_(wanted)
    {
        std::puts("| nanoseconds | loop | call | plan |\n|---|---|---|---|");
    }

    /// `loop` takes pointers to the output and the input, and `call` takes views of them. `job` is the same as a plan
    /// takes it; one that does only a part of the output is given that part by `written`.
    template <class Out, class In, class Loop, class Call, class Job, class Part = std::identity>
    void row(const char* name, const weft::dims& to, const weft::dims& from, const Loop& loop, const Call& call,
             const Job& job, const Part& written = {})
    {
        if (std::string_view(name).find(wanted_) == std::string_view::npos) return;
        constexpr std::size_t room = 4096;
        std::vector<In> x(room);
        for (std::size_t i = 0; i < room; ++i) x[i] = static_cast<In>(i * 29 % 97);
        std::vector<Out> y(room);
        const weft::view<const In> input = weft::wrap(x.data(), from);
        const weft::view<Out> output = weft::wrap(y.data(), to);

        loop(y.data(), x.data());
        const std::vector<Out> expected = y;
        const double plain = nanoseconds([&] { loop(y.data(), x.data()); });
        std::printf("| %s | %.0f |", name, plain);
        const auto measure = [&](column& way, const auto& run) {
            std::ranges::fill(y, Out{});
            run();
            is_right_ = is_right_ && y == expected;
            const double time = nanoseconds(run);
            way.log_sum += std::log(time / plain);
            ++way.rows;
            std::printf(" %.0f |", time);
        };
        measure(calls_, [&] { call(output, input); });
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): most jobs give a new view
        const weft::view<Out> part = written(output);
        const auto plan = weft::prepare(job, part, input);
        measure(plans_, [&] { plan(part.origin(), input.origin()); });
        std::puts("");
    }

    /// Prints the means, and returns whether every result was the loop's.
    bool finish() const
    {
        for (const column& way : {calls_, plans_})
            std::printf("\n%s / loop %.2f", way.name, std::exp(way.log_sum / way.rows));
        std::puts(is_right_ ? "" : "\nA result is wrong.");
        return is_right_;
    }

private:
    std::string_view wanted_;
    column calls_{"call"};
    column plans_{"plan"};
    bool is_right_ = true;
};

template <class Visit>
void each(i64 rows, i64 columns, const Visit& visit)
{
    for (i64 i = 0; i < rows; ++i)
        for (i64 j = 0; j < columns; ++j) visit(i, j);
}

void moving_jobs(table& jobs)
{
    const i64 two = unknown(2);
    const i64 three = unknown(3);
    const i64 four = unknown(4);
    const i64 six = unknown(6);
    const i64 length = unknown(48);

    jobs.row<std::uint8_t, std::uint8_t>(
        "6x6 RGB bytes to planes", {3, 6, 6}, {6, 6, 3},
        [&](std::uint8_t* y, const std::uint8_t* x) {
            each(three, six * six, [&](i64 c, i64 i) { y[c * six * six + i] = x[i * three + c]; });
        },
        [](const auto& y, const auto& x) { weft::assign(y, weft::transpose(x, {2, 0, 1})); },
        [](auto x) { return weft::transpose(x, {2, 0, 1}); });

    jobs.row<std::int16_t, std::int16_t>(
        "swap two axes of 2x3x4x2x6 int16", {2, 4, 3, 2, 6}, {2, 3, 4, 2, 6},
        [&](std::int16_t* y, const std::int16_t* x) {
            const i64 run = two * six;
            each(two, four, [&](i64 n, i64 j) {
                each(three, run, [&](i64 i, i64 k) {
                    y[((n * four + j) * three + i) * run + k] = x[((n * three + i) * four + j) * run + k];
                });
            });
        },
        [](const auto& y, const auto& x) { weft::assign(y, weft::swapaxes(x, 1, 2)); },
        [](auto x) { return weft::swapaxes(x, 1, 2); });

    jobs.row<double, double>(
        "reflect 48 doubles by 6", {60}, {48},
        [&](double* y, const double* x) {
            for (i64 i = -six; i < length + six; ++i) y[i + six] = x[i < length ? std::abs(i) : 2 * length - 2 - i];
        },
        [](const auto& y, const auto& x) {
            weft::pad_into(y, x, {.low = {6}, .high = {6}, .mode = weft::pad_mode::reflect});
        },
        [](auto x) { return weft::pad(x, {.low = {6}, .high = {6}, .mode = weft::pad_mode::reflect}); });

    jobs.row<float, float>(
        "stack three of 48, interleaved", {48, 3}, {48},
        [&](float* y, const float* x) { each(length, three, [&](i64 i, i64 k) { y[i * three + k] = x[i]; }); },
        [](const auto& y, const auto& x) { weft::stack_into(y, {x, x, x}, 1); },
        [](auto x) { return weft::stack({x, x, x}, 1); });

    jobs.row<float, float>(
        "one token into a 1x6x8x48 cache", {1, 6, 8, 48}, {1, 6, 1, 48},
        [&](float* y, const float* x) {
            for (i64 head = 0; head < six; ++head)
                std::copy_n(x + head * length, length, y + (head * two * four + three) * length);
        },
        [&](const auto& y, const auto& x) { weft::dynamic_update_slice_inplace(y, x, {0, 0, three, 0}); },
        [](auto x) { return x; }, [](const auto& y) { return weft::slice_axis(y, 2, 3, 4); });

    static const xt::xarray<std::int32_t> receivers{7, 2, 7, 0, 11, 4};
    jobs.row<std::int32_t, std::int32_t>(
        "add 6 rows of 24 int32 at indices", {12, 24}, {6, 24},
        [&](std::int32_t* y, const std::int32_t* x) {
            const i64 width = four * six;
            each(six, width, [&](i64 i, i64 j) { y[receivers.data()[i] * width + j] += x[i * width + j]; });
        },
        [](const auto& y, const auto& x) { weft::put_inplace(y, receivers, x, 0, weft::combine::add); },
        [](auto x) {
            return weft::put(xt::zeros<std::int32_t>({12, 24}), weft::lazy(receivers), x, 0, weft::combine::add);
        });
}

void computing_jobs(table& jobs)
{
    const i64 two = unknown(2);
    const i64 three = unknown(3);
    const i64 four = unknown(4);
    const i64 six = unknown(6);
    const i64 length = unknown(48);

    static const xt::xarray<double> bias = xt::arange<double>(48);
    jobs.row<double, double>(
        "4x48 doubles, halved, plus a row", {4, 48}, {4, 48},
        [&](double* y, const double* x) {
            each(four, length, [&](i64 i, i64 j) { y[i * length + j] = x[i * length + j] * 0.5 + bias.data()[j]; });
        },
        [](const auto& y, const auto& x) { weft::assign(y, x * 0.5 + bias); },
        [](auto x) { return x * 0.5 + weft::lazy(bias); });

    jobs.row<double, double>(
        "average pairs of 1x3x48 doubles", {1, 3, 24}, {1, 3, 48},
        [&](double* y, const double* x) {
            for (i64 i = 0, outputs = three * length / two; i < outputs; ++i)
            {
                double total = 0;
                for (i64 k = 0; k < two; ++k) total += x[i * two + k];
                y[i] = total / static_cast<double>(two);
            }
        },
        [](const auto& y, const auto& x) { weft::average_pool_into(y, x, {.kernel_shape = {2}, .strides = {2}}); },
        [](auto x) { return weft::average_pool(x, {.kernel_shape = {2}, .strides = {2}}); });

    jobs.row<float, float>(
        "sum the rows of 6x48", {6}, {6, 48},
        [&](float* y, const float* x) {
            for (i64 i = 0; i < six; ++i) y[i] = std::accumulate(x + i * length, x + (i + 1) * length, 0.0F);
        },
        [](const auto& y, const auto& x) { weft::sum_into(y, x, 1); }, [](auto x) { return weft::sum(x, 1); });

    jobs.row<i64, std::uint8_t>(
        "argmax of 2x3x48 bytes", {2, 3}, {2, 3, 48},
        [&](i64* y, const std::uint8_t* x) {
            for (i64 i = 0; i < two * three; ++i, x += length) y[i] = std::max_element(x, x + length) - x;
        },
        [](const auto& y, const auto& x) { weft::argmax_into(y, x, 2); }, [](auto x) { return weft::argmax(x, 2); });
}
}  // namespace

int main(int count, char** arguments)
{
    table jobs(count > 1 ? arguments[1] : "");
    moving_jobs(jobs);
    computing_jobs(jobs);
    return jobs.finish() ? EXIT_SUCCESS : EXIT_FAILURE;
}
