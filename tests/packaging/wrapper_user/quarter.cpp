#include <thumbnail/thumbnail.hpp>

xt::xarray<float> quarter(const xt::xarray<float>& picture) { return thumbnail::halve(thumbnail::halve(picture)); }
