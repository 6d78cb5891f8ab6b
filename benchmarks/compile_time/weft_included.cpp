// What it costs to have weft at hand without calling it.
#include <weft/weft.hpp>
#include <xtensor/containers/xarray.hpp>
