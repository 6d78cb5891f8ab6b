// A file that instantiates the copy engine, a pool and the scatter core for one element type.
#include <cstdint>

#include <weft/weft.hpp>
#include <xtensor/containers/xarray.hpp>

xt::xarray<float> transpose_pool_and_scatter(const xt::xarray<float>& x, const xt::xarray<std::int64_t>& indices,
                                             const xt::xarray<float>& updates)
{
    const xt::xarray<float> planes = weft::transpose(x, {0, 3, 1, 2});
    const xt::xarray<float> pooled = weft::max_pool(planes, {.kernel_shape = {3, 3}, .strides = {2, 2}});
    return weft::scatter(
        pooled, indices, updates,
        {.update_window_dims = {1, 2, 3}, .inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}},
        weft::combine::add);
}
