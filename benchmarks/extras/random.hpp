#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include <weft/weft.hpp>

/// A tensor of uniform random numbers in [low, high), the same on every run.
template <class T>
xt::xarray<T> random_tensor(const weft::dims& shape, double low = -1, double high = 1)
{
    std::mt19937 engine(static_cast<unsigned>(shape.back()));
    std::uniform_real_distribution<double> uniform(low, high);
    auto x = xt::xarray<T>::from_shape(std::vector<std::size_t>(shape.begin(), shape.end()));
    std::generate_n(x.data(), x.size(), [&] { return static_cast<T>(uniform(engine)); });
    return x;
}
