// Runs one of the measurements that need no Python peer, and prints a line of JSON for each workload.
#include <algorithm>
#include <exception>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <weft/core/executor.hpp>
#include <weft/interop/openmp.hpp>

#include "jobs.hpp"
#include "measure.hpp"

namespace
{
void check(const Workload& workload, const Job& job, const Call& call)
{
    std::ranges::fill(job.output, std::byte{0});
    call();
    require(std::ranges::equal(job.output, job.expected), workload.name + ": the result differs from the returned one");
}

Row returning_forms(const Workload& /*workload*/, const Job& job, double seconds)
{
    return fastest({{"into", job.into}, {"returning", job.returning}}, seconds);
}

Row two_threads(const Workload& workload, const Job& job, double seconds)
{
    const Call in_parallel = [&] {
        const weft::parallel_scope scope{weft::openmp_executor{2}};
        job.into();
    };
    check(workload, job, in_parallel);
    return fastest({{"one", job.into}, {"two", in_parallel}}, seconds);
}

Row extra_memory(const Workload& workload, const Job& job, double /*seconds*/)
{
    const auto result = static_cast<double>(job.output.size());
    const auto returning = static_cast<double>(peak_heap_bytes(job.returning));
    require(returning >= result, workload.name + ": the heap counter missed the result");
    return {{"result", result},
            {"into", static_cast<double>(peak_heap_bytes(job.into))},
            {"returning", returning - result}};
}

Row growth(const Workload& workload, const Job& job, double seconds)
{
    const Job large = workload.make(10);
    check(workload, large, large.into);
    Row row = fastest({{"weft", job.into}, {"memcpy", memcpy_moving(job.bytes_moved)}}, seconds);
    row.merge(fastest({{"weft x10", large.into}, {"memcpy x10", memcpy_moving(large.bytes_moved)}}, seconds));
    return row;
}

template <auto Measure>
void for_each_workload(const Settings& settings)
{
    for (const Workload& workload : workloads())
    {
        if (!settings.includes(workload.name)) continue;
        const Job job = workload.make(1);
        check(workload, job, job.into);
        print(workload.name, Measure(workload, job, settings.seconds));
    }
}
}  // namespace

int main(int argc, char** argv)
try
{
    const std::map<std::string, void (*)(const Settings&)> parts{
        {"pixels", measure_pixels},
        {"returning", for_each_workload<returning_forms>},
        {"small", measure_small},
        {"walking", measure_walking},
        {"threads", for_each_workload<two_threads>},
        {"memory", for_each_workload<extra_memory>},
        {"growth", for_each_workload<growth>},
    };
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    require(arguments.size() == 3 && parts.contains(arguments[0]), "arguments: PART SECONDS NAME_FILTER");
    parts.at(arguments[0])({.seconds = std::stod(arguments[1]), .only = arguments[2]});
}
catch (const std::exception& error)
{
    std::cerr << error.what() << '\n';
    return 1;
}
