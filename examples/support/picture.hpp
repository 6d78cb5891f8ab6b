// Pictures for the demo: reading, writing and a test card. weft itself needs no image library.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>

#include <xtensor/containers/xtensor.hpp>

/// Height by width by red, green and blue.
using Picture = xt::xtensor<std::uint8_t, 3>;

/// Reads a PNG or JPEG file, whatever its name. Transparent parts come out white. Throws std::runtime_error.
Picture read_picture(const std::filesystem::path& path);

/// Writes a file at `path`, to which it adds the extension. Throws std::runtime_error.
void write_picture(std::filesystem::path path, const Picture& picture);

/// Colour bars, a grey ramp and rings that grow finer outwards.
inline Picture test_card()
{
    Picture card({480, 640, 3});
    for (int y = 0; y < 480; ++y)
        for (int x = 0; x < 640; ++x)
            for (int c = 0; c < 3; ++c)
            {
                const double radius = std::hypot(x - 320, y - 200);
                double level = ((7 - x / 80) >> c & 1) != 0 ? 230 : 25;
                if (y >= 400) level = x * 255.0 / 639;
                if (radius < 160) level = 127.5 * (1 + std::cos(radius * radius / 400));
                card(y, x, c) = static_cast<std::uint8_t>(level);
            }
    return card;
}
