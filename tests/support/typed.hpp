// The step between the tests' run-time element types and weft's compile-time ones.
#pragma once

#include <complex>
#include <cstdint>
#include <type_traits>

#include <weft/weft.hpp>

#include "support/trial.hpp"

namespace support
{
// These are called from every instantiation of every driver: inlining them would multiply the compile time.
template <class T>
[[gnu::noinline]] weft::view<T> writable(const strided& x)
{
    return weft::wrap(reinterpret_cast<T*>(x.origin), x.shape, x.strides);
}

template <class T>
[[gnu::noinline]] weft::view<const T> readable(const strided& x)
{
    return weft::wrap(reinterpret_cast<const T*>(x.origin), x.shape, x.strides);
}

template <class T>
[[gnu::noinline]] tensor copy_of(const xt::xarray<T>& x)
{
    const strided place{&element_of<T>, x.shape(), x.strides(), reinterpret_cast<std::byte*>(const_cast<T*>(x.data()))};
    return place.read();
}

/// Where a view says that its elements are. Reading them there does not depend on weft's kernels.
template <class T>
strided elements_of(const weft::view<T>& x)
{
    using value = std::remove_const_t<T>;
    return {&element_of<value>, x.extents(), x.strides(), reinterpret_cast<std::byte*>(const_cast<value*>(x.origin()))};
}

template <class... Ts>
struct types
{
    static const element& pick(choices& source)
    {
        for (const element* type : {&element_of<Ts>...})
            if (type->width == source.wanted_width()) return *type;
        return *source.among({&element_of<Ts>...});
    }

    /// Calls `f(std::type_identity<T>{})` if `type` is one of the list's.
    template <class F>
    static void visit(const element& type, const F& f)
    {
        ((&type == &element_of<Ts> ? f(std::type_identity<Ts>{}) : void()), ...);
    }
};

/// One type for each kernel that only moves data: 4, 1, 2, 8, 16, 3, 6 and 12 bytes.
using moved_types = types<float, std::uint8_t, weft::float16, double, std::complex<double>, rgb, rgb16, rgb32>;
}  // namespace support
