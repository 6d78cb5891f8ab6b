// Usage: weft_accuracy [STEP [NAME]]
//
// Prints each maths function's greatest error against the standard library, in units in the last place: over every
// STEP-th float, and over as many doubles and pairs of arguments.
#include <cstdio>
#include <string>

#include "../tests/support/math_errors.hpp"

int main(int argc, char** argv)
{
    const std::uint64_t step = argc > 1 ? std::stoul(argv[1]) : 61;
    const std::string only = argc > 2 ? argv[2] : "";
    std::puts("| function | float | at | double | at |\n|---|--:|--:|--:|--:|");
    support::for_each_math_function([&]<weft::kernel::math_function F>(const char* name) {
        if (!only.empty() && only != name) return;
        const auto narrow = support::worst_error<float, F>(step);
        const auto wide = support::worst_error<double, F>(step);
        std::printf("| %s | %g | %.9g, %.9g | %g | %.17g, %.17g |\n", name, narrow.units, narrow.x, narrow.y,
                    wide.units, wide.x, wide.y);
    });
}
