// The demo's table of times.
#pragma once

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <string_view>

/// The best time of a few calls. The first call also pays for touching fresh memory.
template <class Call>
double milliseconds(const Call& call)
{
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::milliseconds(50);
    auto best = Clock::duration::max();
    for (int calls = 0; calls < 2 || Clock::now() < deadline; ++calls)
    {
        const auto start = Clock::now();
        call();
        best = std::min(best, Clock::now() - start);
    }
    return std::chrono::duration<double, std::milli>(best).count();
}

/// Runs one stage both ways, and prints their times side by side.
template <class WithWeft, class Without>
void race(std::string_view stage, const WithWeft& with_weft, std::string_view rival, const Without& without)
{
    const double ours = milliseconds(with_weft);
    const double theirs = milliseconds(without);
    std::cout << std::fixed << std::setprecision(3) << std::left << std::setw(11) << stage << "weft" << std::right
              << std::setw(9) << ours << " ms   " << std::left << std::setw(13) << rival << std::right << std::setw(9)
              << theirs << " ms" << std::setprecision(1) << std::setw(8) << theirs / ours << "x\n";
}
