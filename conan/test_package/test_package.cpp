#include <weft/weft.hpp>

int main()
{
    const xt::xarray<int> x{{1, 2, 3}, {4, 5, 6}};
    const xt::xarray<int> transposed = weft::transpose(x);
    return transposed == xt::xarray<int>{{1, 4}, {2, 5}, {3, 6}} ? 0 : 1;
}
