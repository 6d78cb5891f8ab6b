// The baseline: what a user of xtensor pays already.
#include <xtensor/containers/xarray.hpp>
