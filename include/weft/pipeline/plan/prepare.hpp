// weft::prepare: checking and planning a job once, to run it many times on tensors of the same layouts.
#pragma once

#include <source_location>

#include "weft/pipeline/elementwise.hpp"
#include "weft/pipeline/plan/job.hpp"
#include "weft/pipeline/plan/watch.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Marks a plan as running, for the length of a scope. A second thread is refused, and never waits.
class sole_run
{
public:
    explicit sole_run(std::atomic<bool>& is_running) : is_running_(is_running)
    {
        if (is_running.exchange(true, std::memory_order_acquire))
            refuse(invalid_argument, "prepare",
                   "this plan is already running, and has working memory for one run; give each thread a copy of it");
    }

    sole_run(const sole_run&) = delete;
    sole_run& operator=(const sole_run&) = delete;
    ~sole_run() { is_running_.store(false, std::memory_order_release); }

private:
    std::atomic<bool>& is_running_;
};

template <class X, class T>
concept tensor_in_memory_of = tensor<X> && addressable<X> && std::same_as<element_of<X>, std::remove_const_t<T>>;

/// Where an argument of a run begins.
template <class T, class X>
std::byte* argument_origin(const prepared_job<>& job, std::size_t position, X& x)
{
    const void* first = nullptr;
    if constexpr (std::is_convertible_v<X&, T*>)
    {
        first = static_cast<T*>(x);
        if (first == nullptr) job.check_null(position);
    }
    else if constexpr (tensor_in_memory_of<X, T>)
    {
        if (checker check{"prepare"}; !detail::has_layout(x, job.layouts[position]))
            job.refuse_layout(position, detail::plain_layout(check, x));
        first = detail::origin_of(x);
    }
    else
        static_assert(
            sizeof(X) == 0,
            "weft: a plan takes containers, views or pointers, of the element types that it was prepared with");
    return static_cast<std::byte*>(const_cast<void*>(first));
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// A job that is ready to run, from inputs of `Inputs` to a destination of `Out`. It owns its working memory, so a run
/// is refused while another is under way; a copy has its own.
template <class Out, class... Inputs>
class prepared_plan
{
public:
    /// A plan that refuses to run, to be assigned later.
    prepared_plan() = default;

    /// For weft's own use. Programs call `weft::prepare`.
    explicit prepared_plan(std::shared_ptr<const detail::prepared_job<>> job)
        : job_(std::move(job)), own_(job_ != nullptr ? job_->new_workspace() : detail::prepared_job<>::workspace{})
    {
    }

    prepared_plan(const prepared_plan& other) : prepared_plan(other.job_) {}
    prepared_plan(prepared_plan&& other) noexcept : job_(std::move(other.job_)), own_(std::move(other.own_)) {}
    ~prepared_plan() = default;

    prepared_plan& operator=(prepared_plan other) noexcept
    {
        job_.swap(other.job_);
        std::swap(own_, other.own_);
        return *this;
    }

    /// Runs the job. Each argument is a tensor with the layout that it was prepared for, or a pointer to the first
    /// element of memory that has that layout. It allocates nothing and takes no lock, unless it refuses.
    template <class Destination, class... Given>
    void operator()(Destination&& out, const Given&... inputs) const
    {
        static_assert(sizeof...(Given) == sizeof...(Inputs),
                      "weft: a plan takes a destination, and as many inputs as it was prepared with");
        if (job_ == nullptr)
            detail::refuse(error_kind::invalid_argument, "prepare", "this plan is empty, or has been moved from");
        if constexpr (tensor<Destination>)
        {
            detail::require_writable<Destination&>();
            detail::require_lasting<Destination>("prepare", out);
        }
        if constexpr (sizeof...(Given) == sizeof...(Inputs))
        {
            [[maybe_unused]] std::size_t position = 0;
            std::byte* memories[] = {nullptr, detail::argument_origin<Out>(*job_, 0, out), nullptr, nullptr,
                                     detail::argument_origin<const Inputs>(*job_, ++position, inputs)...};
            const detail::sole_run running(is_running_);
            job_->run(memories, own_);
        }
    }

private:
    std::shared_ptr<const detail::prepared_job<>> job_;
    mutable detail::prepared_job<>::workspace own_;
    mutable std::atomic<bool> is_running_ = false;
};
}  // namespace weft::inline WEFT_ISA

namespace weft::detail::inline WEFT_ISA
{
/// Marks the inputs of one job, and says whether it is still being prepared.
template <class Flag>
struct preparation
{
    std::shared_ptr<Flag> is_open = std::make_shared<Flag>(true);

    preparation() = default;
    preparation(const preparation&) = delete;
    preparation& operator=(const preparation&) = delete;
    ~preparation() { *is_open = false; }
};

/// What a job returns, as elements of `T`.
template <class T, class Job, class Arguments>
edge result_of_job(checker& check, Job& job, Arguments& arguments)
{
    static_assert(
        may_escape<decltype(std::apply(job, arguments))>,
        "weft: the job's result borrows a named container, which the plan could outlive. For one called mean, "
        "write weft::lazy(mean) to borrow it, weft::eval(mean) to copy it, or std::move(mean) to hand it over");
    job_watch<> watch;
    edge result = detail::edge_as<T>(check, std::apply(job, arguments));
    watch.refuse_frozen_results();
    return result;
}

/// Only its name tells a lambda from a class with a const member.
template <class Job>
consteval bool is_unnamed()
{
    return std::string_view(std::source_location::current().function_name()).find("lambda") != std::string_view::npos;
}

/// A lambda with captures. Nothing outside can change those, so a copy is as good as the original.
template <class Job>
concept closure =
    std::is_class_v<Job> && !std::is_copy_assignable_v<Job> && !std::is_aggregate_v<Job> && is_unnamed<Job>();

/// `kept` is what owns the job, if the plan is to.
template <class Job, class Out, class... Inputs>
prepared_plan<element_of<Out>, element_of<Inputs>...> prepared(const tile_limits& limits,
                                                               const std::shared_ptr<const void>& kept, Job& job,
                                                               Out& out, const Inputs&... inputs)
{
    constexpr bool are_in_memory = (addressable<Inputs> && ...);
    static_assert(are_in_memory, "weft: the inputs of a plan must be containers, adaptors or strided views");
    checker check{"prepare"};
    const dims shape = shape_of(detail::output(check, out));
    if constexpr (are_in_memory && addressable<Out>)
    {
        std::vector<layout> layouts{detail::plain_layout(check, out), detail::plain_layout(check, inputs)...};
        const preparation<bool> mark;
        std::size_t position = 0;
        [[maybe_unused]] const auto stand_in = [&]<class X>(const X& x) {
            const index memory = first_input_slot + static_cast<index>(position);
            const layout& found = layouts[++position];
            return pipeline_from<element_of<X>>(leaf_edge("input", detail::origin_of(x), width_of<element_of<X>>,
                                                          found.shape, found.strides, mark.is_open, memory));
        };
        std::tuple<pipeline<element_of<Inputs>>...> arguments{stand_in(inputs)...};
        const edge result = filling(check, detail::result_of_job<element_of<Out>>(check, job, arguments), shape);
        return prepared_plan<element_of<Out>, element_of<Inputs>...>(std::make_shared<const prepared_job<>>(
            check, result, std::move(layouts), kept, mark.is_open.get(), limits));
    }
    else return {};
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Calls `job` once, with a pipeline for each of `inputs`, and plans the writing of what it returns to `out`. Only the
/// tensors' layouts are kept, and a job that is a lambda or a temporary. Nothing is written.
///
///     auto plan = weft::prepare([](auto x, auto bias) { return weft::maximum(x + bias, 0.0F); }, out, x, bias);
///     plan(out, x, bias);
template <class Job, tensor Out, tensor... Inputs>
[[nodiscard]] auto prepare(Job&& job, Out&& out, const Inputs&... inputs)
{
    using plain = std::remove_cvref_t<Job>;
    if constexpr (!std::is_constructible_v<plain, Job> || (std::is_lvalue_reference_v<Job> && !detail::closure<plain>))
        return detail::prepared({}, nullptr, job, out, inputs...);
    else
    {
        const auto kept = std::make_shared<plain>(std::forward<Job>(job));
        return detail::prepared({}, kept, *kept, out, inputs...);
    }
}
}  // namespace weft::inline WEFT_ISA
