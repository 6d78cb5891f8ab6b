#pragma once

#include <cstddef>
#include <initializer_list>

#include <xtensor/containers/xarray.hpp>

/// A tensor that holds 0, 1, 2, ... in row-major order, so that each value says where it came from.
template <class T = float>
xt::xarray<T> numbered(std::initializer_list<std::size_t> shape)
{
    auto x = xt::xarray<T>::from_shape(typename xt::xarray<T>::shape_type(shape));
    for (std::size_t i = 0; i < x.size(); ++i) x.flat(i) = static_cast<T>(static_cast<float>(i));
    return x;
}
