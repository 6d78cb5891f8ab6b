// Noticing the work that a job does while it is being prepared, which a run of its plan would not do again.
#pragma once

#include "weft/core/arithmetic.hpp"
#include "weft/core/error.hpp"

namespace weft::detail
{
/// Keeps a list of the results that operations have computed inside a job, and that no later call has read. The job
/// may leave none: each must lead to a `weft::eval`, whose own result is not listed.
class job_watcher
{
public:
    virtual void add(const char* op, const void* first, index bytes) = 0;
    virtual bool drop(const void* element) noexcept = 0;
    virtual void move(const void* original, const void* copy) noexcept = 0;

protected:
    job_watcher() = default;
    job_watcher(const job_watcher&) = default;
    job_watcher& operator=(const job_watcher&) = default;
    ~job_watcher() = default;
};

/// Null unless this thread is in a job.
inline constinit thread_local job_watcher* current_watcher = nullptr;
}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA
{
inline void note_result(const char* op, const void* first, index bytes)
{
    if (current_watcher != nullptr) current_watcher->add(op, first, bytes);
}

/// For memory that has just been allocated. A result that lay there was freed unread.
inline void note_allocation(const void* first, index bytes) { note_result(nullptr, first, bytes); }

/// Returns whether the element is a listed result's.
inline bool note_read(const void* element) noexcept
{
    return current_watcher != nullptr && current_watcher->drop(element);
}

/// For a copy that takes the place of its original. Each is given by the same element.
inline void note_copy(const void* original, const void* copy) noexcept
{
    if (current_watcher != nullptr) current_watcher->move(original, copy);
}

inline void refuse_write_in_job(const char* op)
{
    if (current_watcher != nullptr)
        refuse(error_kind::invalid_argument, op,
               "inside a job this would write once, and not at each run of the plan; return the value from the job, or "
               "make the call outside weft::prepare");
}
}  // namespace weft::detail::inline WEFT_ISA
