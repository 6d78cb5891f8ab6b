// Picture files where libgd is absent: PPM is simple enough to write without a library.
#include "picture.hpp"

#include <fstream>
#include <stdexcept>

Picture read_picture(const std::filesystem::path& path)
{
    throw std::runtime_error("cannot read " + path.string() + ": install libgd and build the demo again");
}

void write_picture(std::filesystem::path path, const Picture& picture)
{
    path += ".ppm";
    std::ofstream file(path, std::ios::binary);
    file << "P6 " << picture.shape(1) << ' ' << picture.shape(0) << " 255\n";
    if (!file.write(reinterpret_cast<const char*>(picture.data()), std::ssize(picture)).flush())
        throw std::runtime_error("cannot write " + path.string());
}
