// Prints weft's version if a view and a kernel give the right answer.
#include <iostream>

#include <weft/weft.hpp>

int main()
{
    const xt::xarray<float> x{{{1, 2, 4, 3}}};
    if (weft::max_pool(weft::reverse(x, {2}), {.kernel_shape = {2}}) != xt::xarray<float>{{{4, 4, 2}}}) return 1;
    std::cout << WEFT_VERSION_MAJOR << '.' << WEFT_VERSION_MINOR << '.' << WEFT_VERSION_PATCH << '\n';
}
