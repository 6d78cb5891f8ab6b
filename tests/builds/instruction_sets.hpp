// One source file, compiled twice with different -march flags, defines both of these.
#pragma once

#include <string_view>
#include <vector>

struct outcome
{
    std::string_view instruction_set;
    void (*instance)();  ///< the address of one of weft's function templates
    std::vector<float> values;
};

outcome run_baseline();
outcome run_avx2();
