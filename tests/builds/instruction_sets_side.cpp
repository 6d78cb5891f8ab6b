#include "builds/instruction_sets.hpp"

#include <numeric>

#include <weft/weft.hpp>

outcome WEFT_SIDE()
{
    std::vector<float> input(std::size_t{40} * 40);
    std::iota(input.begin(), input.end(), 0.0F);
    const auto x = weft::wrap(input.data(), {1, 1, 40, 40});
    const xt::xarray<float> sum = weft::swapaxes(x, 2, 3) + x;
    const xt::xarray<float> pooled = weft::max_pool(sum, {.kernel_shape = {2, 2}, .strides = {2, 2}});
    return {weft::instruction_set(),
            reinterpret_cast<void (*)()>(&weft::eval<weft::view<float>>),
            {pooled.data(), pooled.data() + pooled.size()}};
}
