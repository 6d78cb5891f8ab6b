// Noticing the work that a job does while it is being prepared, which a run of its plan would not do again.
#pragma once

#include <vector>

#include "weft/core/arithmetic.hpp"
#include "weft/core/error.hpp"

namespace weft::detail
{
/// A result that an operation has computed inside a job.
struct early_result
{
    const char* op;
    std::uintptr_t first;
    std::size_t bytes;
};

/// While this thread is in a job, those results that no later call has read. The job may leave none: each must lead to
/// a `weft::eval`, whose own result is not listed.
inline constinit thread_local std::vector<early_result>* early_results = nullptr;
}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA
{
WEFT_COLD WEFT_NOINLINE inline void add_early_result(const char* op, const void* first, index bytes)
{
    early_results->push_back({op, reinterpret_cast<std::uintptr_t>(first), at(bytes)});
}

/// The latest that holds an element, since an earlier one at the same address has been freed unread.
WEFT_COLD WEFT_NOINLINE inline early_result* early_result_at(const void* element) noexcept
{
    const auto address = reinterpret_cast<std::uintptr_t>(element);
    for (early_result* next = early_results->data() + early_results->size(); next != early_results->data();)
        if (--next; address - next->first <= next->bytes) return next;
    return nullptr;
}

WEFT_COLD WEFT_NOINLINE inline bool drop_early_result(const void* element) noexcept
{
    const early_result* const found = early_result_at(element);
    if (found != nullptr) early_results->erase(early_results->begin() + (found - early_results->data()));
    return found != nullptr;
}

inline void note_result(const char* op, const void* first, index bytes)
{
    if (early_results != nullptr) add_early_result(op, first, bytes);
}

/// Returns whether the element is an early result's.
inline bool note_read(const void* element) noexcept { return early_results != nullptr && drop_early_result(element); }

/// For a copy that takes the place of its original. Each is given by the same element.
inline void note_copy(const void* original, const void* copy) noexcept
{
    if (early_result* const found = early_results != nullptr ? early_result_at(original) : nullptr)
        found->first += reinterpret_cast<std::uintptr_t>(copy) - reinterpret_cast<std::uintptr_t>(original);
}

inline void refuse_write_in_job(const char* op)
{
    if (early_results != nullptr)
        refuse(error_kind::invalid_argument, op,
               "inside a job this would write once, and not at each run of the plan; return the value from the job, or "
               "make the call outside weft::prepare");
}

/// Watches one job, for the length of a scope.
class job_watch
{
public:
    job_watch() noexcept : outer_(std::exchange(early_results, &results_)) {}
    job_watch(const job_watch&) = delete;
    job_watch& operator=(const job_watch&) = delete;
    ~job_watch() { early_results = outer_; }

    void refuse_frozen_results() const
    {
        if (!results_.empty())
            refuse(error_kind::invalid_argument, "prepare",
                   "the job's {} is given no pipeline, so it is computed now, and never again; give it weft::lazy of a "
                   "tensor to compute it at each run, or put it in weft::eval to keep the value that it has now",
                   {results_.front().op});
    }

private:
    std::vector<early_result> results_;
    std::vector<early_result>* outer_;
};
}  // namespace weft::detail::inline WEFT_ISA
