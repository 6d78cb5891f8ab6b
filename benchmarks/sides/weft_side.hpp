// What the files of weft's side share.
#pragma once

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/core/xoperation.hpp>

#include "side.hpp"

inline weft::dims dims(Ints values) { return weft::dims(values.begin(), values.end()); }

template <class T>
weft::view<T> wrap(const Tensor& tensor)
{
    return weft::wrap(static_cast<T*>(tensor.data), dims(tensor.shape));
}

inline weft::pool_options pool(const Ints* a)
{
    return {.kernel_shape = dims(a[0]), .strides = dims(a[1]), .pads = dims(a[2])};
}

// Each returns false for an operation of another family.
bool run_computing(std::string_view op, const Tensor* t, const Ints* a);
bool run_model_step(std::string_view op, const Tensor* t, const Ints* a);
bool run_chain(std::string_view op, const Tensor* t, const Ints* a);
