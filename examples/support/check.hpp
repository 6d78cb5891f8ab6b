#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

/// Prints a claim that a tutorial makes, and ends the program with a failure if it is not so.
inline void check(bool holds, std::string_view claim)
{
    std::cout << (holds ? "ok      " : "FAILED  ") << claim << '\n';
    if (!holds) std::exit(EXIT_FAILURE);
}
