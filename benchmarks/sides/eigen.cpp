// The workloads that Eigen's Tensor module can express.
#include <complex>

#include <unsupported/Eigen/CXX11/Tensor>

#include "side.hpp"

namespace
{
template <std::size_t Rank>
Eigen::array<Eigen::Index, Rank> indices(Ints values)
{
    Eigen::array<Eigen::Index, Rank> result{};
    std::copy(values.begin(), values.end(), result.begin());
    return result;
}

template <class T, std::size_t Rank>
auto wrap(const Tensor& tensor)
{
    return Eigen::TensorMap<Eigen::Tensor<T, Rank, Eigen::RowMajor>>(static_cast<T*>(tensor.data),
                                                                     indices<Rank>(tensor.shape));
}

template <class T, std::size_t Rank>
bool rearrange(std::string_view op, const Tensor* t, const Ints* a)
{
    auto out = wrap<T, Rank>(t[0]);
    auto x = wrap<T, Rank>(t[1]);
    if (op == "transpose") out = x.shuffle(indices<Rank>(a[0]));
    else if (op == "slice") out = x.stride(indices<Rank>(a[0]));
    else if (op == "reverse")
    {
        Eigen::array<bool, Rank> axes{};
        axes[static_cast<std::size_t>(a[0][0])] = true;
        out = x.reverse(axes);
    }
    else if (op == "broadcast" || op == "tile")
    {
        Eigen::array<Eigen::Index, Rank> reps{};
        for (std::size_t i = 0; i < Rank; ++i) reps[i] = t[0].shape[i] / t[1].shape[i];
        out = x.broadcast(reps);
    }
    else if (op == "pad" && a[2][0] == 0 && a[1][Rank - 1] == 0)
    {
        Eigen::array<std::pair<Eigen::Index, Eigen::Index>, Rank> widths;
        for (std::size_t i = 0; i < Rank; ++i) widths[i] = {a[0][i], a[0][i]};
        out = x.pad(widths);
    }
    else return false;
    return true;
}
}  // namespace

bool run(const char* name, const Tensor* t, std::size_t /*count*/, const Ints* a)
{
    using pair = Eigen::array<Eigen::Index, 2>;
    using triple = Eigen::array<Eigen::Index, 3>;
    const std::string_view op = name;
    const std::string_view dtype = t[0].dtype;
    const Ints size = t[0].shape;
    if (op == "normalize")
    {
        const triple plane{1, size[1], size[2]};
        wrap<float, 3>(t[0]) =
            (wrap<std::uint8_t, 3>(t[1]).shuffle(triple{2, 0, 1}).cast<float>() - wrap<float, 3>(t[2]).broadcast(plane))
            * wrap<float, 3>(t[3]).broadcast(plane);
        return true;
    }
    if (op == "symmetrize" || op == "stencil")
    {
        auto x = wrap<float, 2>(t[1]);
        auto at = [&](int i, int j) { return x.slice(pair{i, j}, indices<2>(size)); };
        if (op == "stencil") wrap<float, 2>(t[0]) = (at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2)) * 0.25F;
        else wrap<float, 2>(t[0]) = x + x.shuffle(pair{1, 0});
        return true;
    }
    if (t[1].shape.size != size.size) return false;
    if (dtype == "f32" && size.size == 2) return rearrange<float, 2>(op, t, a);
    if (dtype == "f32" && size.size == 3) return rearrange<float, 3>(op, t, a);
    if (dtype == "f32" && size.size == 4) return rearrange<float, 4>(op, t, a);
    if (dtype == "u8" && size.size == 3) return rearrange<std::uint8_t, 3>(op, t, a);
    if (dtype == "f16" && size.size == 4) return rearrange<Eigen::half, 4>(op, t, a);
    return dtype == "c128" && size.size == 10 && rearrange<std::complex<double>, 10>(op, t, a);
}
