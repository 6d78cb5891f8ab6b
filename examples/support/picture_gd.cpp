// Picture files through libgd.
#include "picture.hpp"

#include <array>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <limits>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include <gd.h>

namespace
{
using Image = std::unique_ptr<gdImage, decltype([](gdImage* image) { gdImageDestroy(image); })>;

std::string contents(const std::filesystem::path& path)
{
    const auto refusal = [&](const std::string& why) {
        return std::runtime_error("cannot read " + path.string() + ": " + why);
    };
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    if (error) throw refusal(error.message());
    if (size > std::numeric_limits<int>::max()) throw refusal("the file is too large");
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) throw refusal("no access");
    return bytes;
}

/// Null if `bytes` is not a whole picture.
Image decode(std::string bytes)
{
    // libjpeg fills a truncated picture with grey, and says so only in a warning.
    static bool truncated = false;
    truncated = false;
    gdSetErrorMethod([](int /*priority*/, const char* format, va_list values) {
        std::array<char, 256> message{};
        std::vsnprintf(message.data(), message.size(), format, values);
        truncated |= std::strstr(message.data(), "remature end") != nullptr;
    });
    const int size = static_cast<int>(bytes.size());
    const int ignore_warnings = 0;
    Image image(bytes.starts_with("\x89PNG") ? gdImageCreateFromPngPtr(size, bytes.data())
                                             : gdImageCreateFromJpegPtrEx(size, bytes.data(), ignore_warnings));
    return truncated ? nullptr : std::move(image);
}

Image canvas(int width, int height)
{
    Image image(gdImageCreateTrueColor(width, height));
    if (!image) throw std::bad_alloc();
    gdImageFilledRectangle(image.get(), 0, 0, width - 1, height - 1, gdTrueColor(255, 255, 255));
    return image;
}
}  // namespace

Picture read_picture(const std::filesystem::path& path)
{
    const Image decoded = decode(contents(path));
    if (!decoded) throw std::runtime_error("cannot read " + path.string() + ": not a complete PNG or JPEG picture");

    // Drawing on a true-colour canvas resolves palettes and transparency.
    const int width = decoded->sx;
    const int height = decoded->sy;
    const Image image = canvas(width, height);
    gdImageCopy(image.get(), decoded.get(), 0, 0, 0, 0, width, height);

    Picture picture({static_cast<std::size_t>(height), static_cast<std::size_t>(width), 3});
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            for (int c = 0; c < 3; ++c)
                picture(y, x, c) = static_cast<std::uint8_t>(image->tpixels[y][x] >> (16 - 8 * c));
    return picture;
}

void write_picture(std::filesystem::path path, const Picture& picture)
{
    path += ".png";
    const Image image = canvas(static_cast<int>(picture.shape(1)), static_cast<int>(picture.shape(0)));
    for (int y = 0; y < image->sy; ++y)
        for (int x = 0; x < image->sx; ++x)
            image->tpixels[y][x] = gdTrueColor(picture(y, x, 0), picture(y, x, 1), picture(y, x, 2));

    const int fastest_compression = 1;
    int size = 0;
    const std::unique_ptr<void, decltype(&gdFree)> png(gdImagePngPtrEx(image.get(), &size, fastest_compression),
                                                       gdFree);
    if (!png || !std::ofstream(path, std::ios::binary).write(static_cast<const char*>(png.get()), size).flush())
        throw std::runtime_error("cannot write " + path.string());
}
