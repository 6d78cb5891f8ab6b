// Walking a dense view element by element, against the same line on a pointer.
#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include <weft/weft.hpp>

#include "measure.hpp"
#include "random.hpp"

namespace
{
using View = weft::view<const float>;

struct Matrix
{
    const float* first;
    std::size_t rows;
    std::size_t columns;

    [[nodiscard]] const float* begin() const { return first; }
    [[nodiscard]] const float* end() const { return first + rows * columns; }
    [[nodiscard]] std::size_t shape(int axis) const { return axis == 0 ? rows : columns; }
    float operator()(std::size_t i, std::size_t j) const { return first[i * columns + j]; }
};

/// Out of line, so that the compiler knows nothing of the shape or the strides.
template <class Walk, class Input>
[[gnu::noinline]] void run(const Input& x, float* out)
{
    Walk{}(x, out);
}

/// `walk(x, out)` reads a square `x`, and writes as many elements or fewer.
template <class Walk>
void compare(const Settings& settings, const std::string& line, Walk /*walk*/)
{
    for (const std::size_t side : {256U, 2048U})
    {
        const auto name = line + ", " + std::to_string(side) + "x" + std::to_string(side);
        if (!settings.includes(name)) continue;
        const xt::xarray<float> x = random_tensor<float>({side, side});
        const View view = x;
        const Matrix matrix{x.data(), side, side};
        std::vector<float> ours(x.size());
        std::vector<float> theirs(x.size());
        const Row row = fastest(
            {{"weft", [&] { run<Walk>(view, ours.data()); }}, {"pointer", [&] { run<Walk>(matrix, theirs.data()); }}},
            settings.seconds);
        require(ours == theirs, name + ": the view and the pointer disagree");
        print(name, row);
    }
}
}  // namespace

void measure_walking(const Settings& settings)
{
    compare(settings, "std::copy", [](const auto& x, float* out) { std::copy(x.begin(), x.end(), out); });
    compare(settings, "std::max_element",
            [](const auto& x, float* out) { *out = *std::max_element(x.begin(), x.end()); });
    compare(settings, "std::accumulate",
            [](const auto& x, float* out) { *out = std::accumulate(x.begin(), x.end(), 0.0F); });
    compare(settings, "range for", [](const auto& x, float* out) {
        for (const float value : x) *out++ = 2 * value;
    });
    compare(settings, "iterator loop", [](const auto& x, float* out) {
        for (auto it = x.begin(); it != x.end(); ++it) *out++ = 2 * *it;
    });
    compare(settings, "v(i, j)", [](const auto& x, float* out) {
        for (std::size_t i = 0; i < x.shape(0); ++i)
            for (std::size_t j = 0; j < x.shape(1); ++j) *out++ = 2 * x(i, j);
    });
}
