// Workloads from every family that can be made at any size, each in its returning and its in-place form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "measure.hpp"

struct Job
{
    Call returning;                   // allocates a result, and frees it
    Call into;                        // writes `output`
    std::span<std::byte> output;      // lives as long as `into`
    std::vector<std::byte> expected;  // what the returning form gave on one thread
    std::size_t bytes_moved;
};

struct Workload
{
    std::string name;
    std::function<Job(std::int64_t scale)> make;
};

std::vector<Workload> workloads();
