// The workloads that move data, index and pool, through weft's public interface, as a user would write them.
#include <complex>
#include <vector>

#include <weft/kernel/steering.hpp>

#include "weft_side.hpp"

namespace
{
weft::patch_options patch(const Ints* a)
{
    return {.block_shape = dims(a[0]), .strides = dims(a[1]), .pads = dims(a[2])};
}

template <class T>
bool rearrange(std::string_view op, std::span<const Tensor> t, const Ints* a)
{
    auto out = wrap<T>(t[0]);
    auto x = wrap<const T>(t[1]);
    if (op == "transpose") weft::assign(out, weft::transpose(x, dims(a[0])));
    else if (op == "reverse") weft::assign(out, weft::reverse(x, dims(a[0])));
    else if (op == "broadcast") weft::assign(out, weft::broadcast(x, dims(a[0])));
    else if (op == "slice")
        weft::assign(out, weft::slice(x, weft::dims::filled(x.dimension(), 0), x.extents(), dims(a[0])));
    else if (op == "pad")
    {
        const auto mode = a[2][0] != 0 ? weft::pad_mode::reflect : weft::pad_mode::constant;
        weft::pad_into(out, x, {.low = dims(a[0]), .high = dims(a[0]), .interior = dims(a[1]), .mode = mode});
    }
    else if (op == "concatenate")
    {
        std::vector<weft::view<const T>> parts;
        for (const Tensor& part : t.subspan(1)) parts.push_back(wrap<const T>(part));
        weft::concatenate_into(out, parts, a[0][0]);
    }
    else if (op == "tile") weft::tile_into(out, x, dims(a[0]));
    else if (op == "repeat") weft::repeat_into(out, x, a[0][0], a[1][0]);
    else if (op == "roll") weft::roll_into(out, x, dims(a[0]), dims(a[1]));
    else if (op == "take") weft::take_into(out, x, wrap<const std::int64_t>(t[2]), a[0][0]);
    else if (op == "take_along_axis") weft::take_along_axis_into(out, x, wrap<const std::int64_t>(t[2]), a[0][0]);
    else if (op == "compress") weft::compress_into(out, x, wrap<const bool>(t[2]), a[0][0]);
    else if (op == "put") weft::put_inplace(out, wrap<const std::int64_t>(t[2]), x, a[0][0]);
    else if (op == "im2col") weft::im2col_into(out, x, patch(a));
    else if (op == "gather_patches")
        weft::gather_into(
            out, x, wrap<const std::int64_t>(t[2]),
            {.offset_dims = {1, 2}, .start_index_map = {0, 1}, .index_vector_dim = 1, .slice_sizes = dims(a[0])});
    else return false;
    return true;
}

template <class T>
bool max_pool(std::string_view op, std::span<const Tensor> t, const Ints* a)
{
    auto out = wrap<T>(t[0]);
    auto x = wrap<const T>(t[1]);
    if (op == "max_pool") weft::max_pool_into(out, x, pool(a));
    else if (op == "max_pool_with_indices") weft::max_pool_with_indices_into(out, wrap<std::int64_t>(t[2]), x, pool(a));
    else if (op == "max_pool_channels_last")
        weft::max_pool_into(weft::moveaxis(out, -1, 1), weft::moveaxis(x, -1, 1), pool(a));
    else return rearrange<T>(op, t, a);
    return true;
}

bool compute(std::string_view op, std::span<const Tensor> t, const Ints* a)
{
    auto out = wrap<float>(t[0]);
    auto in = [&](std::size_t i) { return wrap<const float>(t[i]); };
    if (op == "normalize")
        weft::assign(out,
                     (xt::cast<float>(weft::transpose(wrap<const std::uint8_t>(t[1]), {2, 0, 1})) - in(2)) * in(3));
    else if (op == "symmetrize") weft::assign(out, in(1) + weft::transpose(in(1)));
    else if (op == "stencil")
    {
        const Ints size = t[0].shape;
        auto at = [&](std::int64_t i, std::int64_t j) {
            return weft::slice(in(1), {i, j}, {i + size[0], j + size[1]});
        };
        weft::assign(out, (at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2)) * 0.25F);
    }
    else if (op == "scatter_add") weft::put_inplace(out, wrap<const std::int64_t>(t[1]), in(2), 0, weft::combine::add);
    else if (op == "scatter_max") weft::put_inplace(out, wrap<const std::int64_t>(t[1]), in(2), 0, weft::combine::max);
    else if (op == "put_along_axis")
        weft::put_along_axis_inplace(out, wrap<const std::int64_t>(t[2]), in(1), a[0][0], weft::combine::add);
    else if (op == "max_pool_channels_last_with_indices")
    {
        const auto planes = [](auto pixels) { return weft::moveaxis(pixels, -1, 1); };
        weft::max_pool_with_indices_into(planes(out), planes(wrap<std::int64_t>(t[2])), planes(in(1)), pool(a));
    }
    else if (op == "col2im") weft::col2im_into(out, in(1), {t[0].shape[2], t[0].shape[3]}, patch(a));
    else if (op == "average_pool")
    {
        weft::pool_options options = pool(a);
        options.count_include_pad = true;
        weft::average_pool_into(out, in(1), options);
    }
    else return max_pool<float>(op, t, a);
    return true;
}
}  // namespace

// For strategies.py.
extern "C" void steer(weft::kernel::steering* steering) { weft::kernel::current_steering = steering; }

bool run(const char* name, const Tensor* t, std::size_t count, const Ints* a)
{
    const std::span<const Tensor> tensors(t, count);
    const std::string_view dtype = t[0].dtype;
    const bool is_done = dtype == "f32"    ? compute(name, tensors, a)
                         : dtype == "u8"   ? max_pool<std::uint8_t>(name, tensors, a)
                         : dtype == "f16"  ? max_pool<weft::float16>(name, tensors, a)
                         : dtype == "bf16" ? max_pool<weft::bfloat16>(name, tensors, a)
                         : dtype == "f64"  ? max_pool<double>(name, tensors, a)
                                           : dtype == "c128" && rearrange<std::complex<double>>(name, tensors, a);
    return is_done || run_chain(name, t, a) || run_computing(name, t, a) || run_model_step(name, t, a);
}
