// A program whose files use different -march flags must keep each file's kernels apart.
#include "builds/instruction_sets.hpp"

#include <string>

#include <doctest/doctest.h>

namespace
{
void check_values(const outcome& side)
{
    // Element (i, j) of the sum is 41 * (i + j), and a window's largest is its last.
    std::vector<float> want;
    for (int i = 1; i < 40; i += 2)
        for (int j = 1; j < 40; j += 2) want.push_back(static_cast<float>(41 * (i + j)));
    CHECK(side.values == want);
}
}  // namespace

TEST_CASE("the baseline file runs baseline code")
{
    CHECK(std::string(run_baseline().instruction_set) == "sse2");
    check_values(run_baseline());
}

TEST_CASE("the AVX2 file has its own copy of each template" * doctest::skip(__builtin_cpu_supports("avx2") == 0))
{
    CHECK(std::string(run_avx2().instruction_set) == "avx2");
    CHECK((run_avx2().instance != run_baseline().instance));
    check_values(run_avx2());
}
