// An executor that runs weft's work on OpenMP's threads. Compile with OpenMP on (CMake: OpenMP::OpenMP_CXX).
#pragma once

#include <cstddef>

#include <omp.h>

#include "weft/core/error.hpp"
#include "weft/core/executor.hpp"

namespace weft
{
/// Runs each job as one parallel loop.
///
///     weft::parallel_scope scope{weft::openmp_executor{}};   // as many threads as OpenMP would use
///     weft::parallel_scope scope{weft::openmp_executor{4}};
class openmp_executor
{
public:
    openmp_executor() noexcept = default;

    explicit openmp_executor(int threads) : threads_(threads)
    {
        if (threads < 1)
            detail::refuse(error_kind::invalid_argument, "openmp_executor", "needs at least 1 thread, not {}",
                           {threads});
    }

    std::size_t concurrency() const noexcept { return static_cast<std::size_t>(threads_); }

    template <class F>
    void parallel_for(std::size_t count, const F& f) const
    {
        // Microsoft's OpenMP takes only a signed counter.
#pragma omp parallel for num_threads(threads_) schedule(static)
        for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i) f(static_cast<std::size_t>(i));
    }

private:
    int threads_ = omp_get_max_threads();
};
}  // namespace weft
