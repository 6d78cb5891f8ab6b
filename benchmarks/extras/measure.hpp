// Timing, checking and reporting, shared by the measurements that need no Python peer.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

using Call = std::function<void()>;
using Row = std::map<std::string, double>;

struct Settings
{
    double seconds;    // spent on each workload
    std::string only;  // workloads whose name lacks this are left out

    [[nodiscard]] bool includes(const std::string& name) const { return name.find(only) != std::string::npos; }
};

/// Each call's best time in seconds, over short alternating bursts, so a busy spell on the machine hits all alike.
/// Calls that take about as long as reading the clock are timed `batch` at a time.
inline Row fastest(const std::map<std::string, Call>& calls, double seconds, int batch = 1)
{
    const auto now = [] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    };
    Row best;
    for (const auto& [name, call] : calls) best[name] = std::numeric_limits<double>::infinity();
    const double deadline = now() + seconds;
    for (int round = 0; round < 2 || now() < deadline; ++round)
        for (const auto& [name, call] : calls)
            for (double start = now(), burst_end = start + 0.01; start < burst_end; start = now())
            {
                for (int i = 0; i < batch; ++i) call();
                const double elapsed = now() - start;
                best[name] = std::min(best[name], elapsed / batch);
            }
    return best;
}

/// A memcpy that reads and writes `bytes_moved` bytes in all.
inline Call memcpy_moving(std::size_t bytes_moved)
{
    return [source = std::vector<char>(bytes_moved / 2), target = std::vector<char>(bytes_moved / 2)]() mutable {
        std::ranges::copy(source, target.begin());
    };
}

inline void require(bool condition, const std::string& complaint)
{
    if (!condition) throw std::runtime_error(complaint);
}

/// Prints `[name, {column: value, ...}]` as one line of JSON.
inline void print(const std::string& name, const Row& row)
{
    std::cout << "[\"" << name << "\", {";
    const char* separator = "";
    for (const auto& [column, value] : row)
    {
        std::cout << separator << '"' << column << "\": " << value;
        separator = ", ";
    }
    std::cout << "}]\n";
}

/// The most heap memory that `call` holds at once, in bytes.
std::size_t peak_heap_bytes(const Call& call);

void measure_pixels(const Settings& settings);
void measure_small(const Settings& settings);
void measure_walking(const Settings& settings);
