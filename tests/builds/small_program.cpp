// A program that transposes and pools floats, and so needs only those kernels of the compiled library.

#include <weft/weft.hpp>

int main()
{
    const xt::xarray<float> x{{{{1, 2}, {3, 4}}}};
    const xt::xarray<float> turned = weft::transpose(x, {0, 1, 3, 2});
    return weft::max_pool(turned, {.kernel_shape = {1, 2}})(0, 0, 0, 0) == 3 ? 0 : 1;
}
