// Refusing a job that computes something while it is being prepared.
#pragma once

#include <vector>

#include "weft/expr/job_watch.hpp"
#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Watches one job, for the length of a scope.
template <class = on_demand>
class job_watch final : public job_watcher
{
public:
    void add(const char* op, const void* first, index bytes) override
    {
        results_.push_back({op, address_of(first), at(bytes)});
    }

    bool drop(const void* element) noexcept override
    {
        const auto found = result_at(element);
        if (found == results_.end() || found->op == nullptr) return false;
        results_.erase(found);
        return true;
    }

    void move(const void* original, const void* copy) noexcept override
    {
        if (const auto found = result_at(original); found != results_.end())
            found->first += address_of(copy) - address_of(original);
    }

    void refuse_frozen_results() const
    {
        for (const early_result& result : results_)
        {
            if (result.op == nullptr) continue;
            if (const std::string_view op = result.op; op == "nms" || op == "unique")
                refuse(error_kind::invalid_argument, "prepare",
                       "{} cannot run in a plan, since its result's shape depends on values; call it between two plans",
                       {result.op});
            refuse(error_kind::invalid_argument, "prepare",
                   "the job's {} is given no pipeline, so it is computed now, and never again; give it weft::lazy of a "
                   "tensor to compute it at each run, or put it in weft::eval to keep the value that it has now",
                   {result.op});
        }
    }

private:
    struct early_result
    {
        const char* op;  ///< null for other memory, which only hides the results that lay there before
        std::uintptr_t first;
        std::size_t bytes;
    };

    static std::uintptr_t address_of(const void* place) noexcept { return reinterpret_cast<std::uintptr_t>(place); }

    /// The latest that holds an element, since an earlier one at the same address has been freed unread.
    std::vector<early_result>::iterator result_at(const void* element) noexcept
    {
        for (auto next = results_.end(); next != results_.begin();)
            if (--next; address_of(element) - next->first <= next->bytes) return next;
        return results_.end();
    }

    std::vector<early_result> results_;
    scoped_value<job_watcher*> scope_{current_watcher, this};
};
}  // namespace weft::detail::inline WEFT_ISA
