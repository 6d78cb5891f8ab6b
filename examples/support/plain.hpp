// The demo's stages as they would be written without weft. They check its results and give it a time to compare with.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include <xtensor/containers/xtensor.hpp>

namespace plain
{
using Planes = xt::xtensor<float, 4>;   // 1, channel, row, column
using Columns = xt::xtensor<float, 3>;  // 1, channel and place in the patch, patch

/// The maximum of each 3x3 neighbourhood, at every second pixel.
inline void max_pool(Planes& out, const Planes& x)
{
    for (std::size_t c = 0; c < out.shape(1); ++c)
        for (std::size_t i = 0; i < out.shape(2); ++i)
            for (std::size_t j = 0; j < out.shape(3); ++j)
            {
                float most = -std::numeric_limits<float>::infinity();
                for (std::size_t u = i == 0 ? 0 : 2 * i - 1; u < std::min(2 * i + 2, x.shape(2)); ++u)
                    for (std::size_t v = j == 0 ? 0 : 2 * j - 1; v < std::min(2 * j + 2, x.shape(3)); ++v)
                        most = std::max(most, x(0, c, u, v));
                out(0, c, i, j) = most;
            }
}

/// Calls `visit(element of columns, element of planes)` for every place in every square patch.
template <class AnyColumns, class AnyPlanes, class Visit>
void for_each_tap(AnyColumns& columns, AnyPlanes& planes, std::size_t side, std::size_t step, Visit visit)
{
    auto* element = columns.data();
    for (std::size_t c = 0; c < planes.shape(1); ++c)
        for (std::size_t u = 0; u < side; ++u)
            for (std::size_t v = 0; v < side; ++v)
                for (std::size_t i = 0; i + side <= planes.shape(2); i += step)
                    for (std::size_t j = 0; j + side <= planes.shape(3); j += step)
                        visit(*element++, planes(0, c, i + u, j + v));
}

inline void im2col(Columns& out, const Planes& x, std::size_t side, std::size_t step)
{
    for_each_tap(out, x, side, step, [](float& tap, float pixel) { tap = pixel; });
}

inline void col2im(Planes& out, const Columns& columns, std::size_t side, std::size_t step)
{
    out.fill(0);
    for_each_tap(columns, out, side, step, [](float tap, float& pixel) { pixel += tap; });
}
}  // namespace plain
