#include <doctest/doctest.h>
#include <sstream>
#include <string>
#include <weft/interop/npy.hpp>
#include <weft/weft.hpp>

TEST_CASE("a view of float16 is saved as NumPy's float16, and loads again")
{
    const xt::xarray<weft::float16> x{{1, -2, 0.5}, {65504, 0, 3}};
    const std::string file = xt::dump_npy(weft::transpose(x));
    CHECK(file.find("'descr': '<f2'") != std::string::npos);

    std::istringstream stream(file);
    const auto loaded = xt::load_npy<weft::float16>(stream);
    CHECK(weft::eval(weft::transpose(loaded)) == x);
}

TEST_CASE("a .npy file of another type is not read as float16")
{
    std::istringstream words(xt::dump_npy(xt::xarray<std::uint16_t>{1, 2}));
    CHECK_THROWS_AS(xt::load_npy<weft::float16>(words), std::runtime_error);
}
