#include <thumbnail/thumbnail.hpp>

xt::xarray<float> quarter(const xt::xarray<float>& picture);

int main()
{
    const xt::xarray<float> picture{{1, 2, 3, 4}, {8, 7, 6, 5}, {0, 9, 0, 0}, {0, 0, 0, 1}};
    const bool halved = thumbnail::halve(picture) == xt::xarray<float>{{8, 6}, {9, 1}};
    const xt::xarray<float> smallest = quarter(picture);
    return halved && smallest.size() == 1 && smallest(0, 0) == 9 ? 0 : 1;
}
