// What the manual's examples may use without declaring it, as docs/reference.md tells the reader.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <source_location>
#include <sstream>
#include <string>
#include <vector>

#include <weft/weft.hpp>

namespace docs
{
using ints = xt::xarray<int>;
using floats = xt::xarray<float>;

inline int passed = 0;
inline int failed = 0;

inline void check(bool holds, std::source_location where = std::source_location::current())
{
    ++(holds ? passed : failed);
    if (!holds) std::cout << where.file_name() << ':' << where.line() << ": the check failed\n";
}

/// Prints the tally, and returns the program's exit status.
inline int report()
{
    std::cout << passed << " passed, " << failed << " failed\n";
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
}  // namespace docs
