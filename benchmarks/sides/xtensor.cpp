// The workloads that plain xtensor can express, at a fixed rank and with xsimd on.
#define XTENSOR_USE_XSIMD
#include <complex>

#include <xtensor/containers/xadapt.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/misc/xpad.hpp>
#include <xtensor/views/xview.hpp>

#include "side.hpp"

namespace
{
std::size_t unsigned_of(std::int64_t value) { return static_cast<std::size_t>(value); }

template <class T, std::size_t Rank>
auto wrap(const Tensor& tensor)
{
    std::array<std::size_t, Rank> shape{};
    std::copy(tensor.shape.begin(), tensor.shape.end(), shape.begin());
    return xt::adapt(static_cast<T*>(tensor.data), xt::compute_size(shape), xt::no_ownership(), shape);
}

template <class T, std::size_t Rank>
bool rearrange(std::string_view op, const Tensor* t, const Ints* a)
{
    auto out = wrap<T, Rank>(t[0]);
    auto x = wrap<T, Rank>(t[1]);
    if (op == "transpose") xt::noalias(out) = xt::transpose(x, std::vector<std::size_t>(a[0].begin(), a[0].end()));
    else if (op == "reverse") xt::noalias(out) = xt::flip(x, unsigned_of(a[0][0]));
    else if constexpr (std::is_same_v<T, float>)
    {
        if (op == "broadcast") xt::noalias(out) = xt::broadcast(x, out.shape());
        else if (op == "repeat") xt::noalias(out) = xt::repeat(x, unsigned_of(a[0][0]), unsigned_of(a[1][0]));
        else if (op == "roll" && a[0].size == 1) xt::noalias(out) = xt::roll(x, a[0][0], a[1][0]);
        else if (op == "roll") xt::noalias(out) = xt::roll(xt::roll(x, a[0][0], a[1][0]), a[0][1], a[1][1]);
        else if (op == "slice")
        {
            xt::xstrided_slice_vector cuts;
            for (std::size_t i = 0; i < Rank; ++i)
                cuts.emplace_back(xt::range(std::int64_t{0}, t[1].shape[i], a[0][i]));
            xt::noalias(out) = xt::strided_view(x, cuts);
        }
        else return false;
    }
    else return false;
    return true;
}
}  // namespace

bool run(const char* name, const Tensor* t, std::size_t /*count*/, const Ints* a)
{
    const std::string_view op = name;
    const std::string_view dtype = t[0].dtype;
    const auto rank = t[0].shape.size;
    if (op == "normalize")
    {
        auto out = wrap<float, 3>(t[0]);
        xt::noalias(out) =
            (xt::cast<float>(xt::transpose(wrap<std::uint8_t, 3>(t[1]), {2, 0, 1})) - wrap<float, 3>(t[2]))
            * wrap<float, 3>(t[3]);
        return true;
    }
    if (op == "symmetrize" || op == "stencil")
    {
        auto out = wrap<float, 2>(t[0]);
        auto x = wrap<float, 2>(t[1]);
        auto at = [&](std::size_t i, std::size_t j) {
            return xt::view(x, xt::range(i, i + out.shape(0)), xt::range(j, j + out.shape(1)));
        };
        if (op == "stencil") xt::noalias(out) = (at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2)) * 0.25F;
        else xt::noalias(out) = x + xt::transpose(x);
        return true;
    }
    if (t[1].shape.size != rank) return false;
    if (dtype == "f32" && rank == 2) return rearrange<float, 2>(op, t, a);
    if (dtype == "f32" && rank == 3) return rearrange<float, 3>(op, t, a);
    if (dtype == "f32" && rank == 4) return rearrange<float, 4>(op, t, a);
    if (dtype == "u8" && rank == 3) return rearrange<std::uint8_t, 3>(op, t, a);
    if (dtype == "f16" && rank == 4) return rearrange<std::uint16_t, 4>(op, t, a);
    return dtype == "c128" && rank == 10 && rearrange<std::complex<double>, 10>(op, t, a);
}
