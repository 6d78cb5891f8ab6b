// Lets xt::load_npy and xt::dump_npy take weft::float16, as NumPy's float16. Include it before the first such call.
#pragma once

#include <xtensor/io/xnpy.hpp>

#include "weft/core/half.hpp"

template <>
inline char xt::detail::map_type<weft::float16>()
{
    return 'f';
}

/// xtensor would refuse this only after it has emptied the file. Compilers quote the line, so the advice stays on it.
template <>
char xt::detail::map_type<weft::bfloat16>() = delete;  // NumPy has no bfloat16: save xt::cast<float>(x)
