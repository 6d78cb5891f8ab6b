// Threads on request: a caller lends weft an executor for the length of a scope.
#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

#include "weft/core/arithmetic.hpp"

namespace weft
{
namespace detail
{
template <class Signature>
class function_ref;

/// A borrowed callable. Kernels take these so that they are compiled once, not once per caller.
template <class Result, class... Arguments>
class function_ref<Result(Arguments...)>
{
public:
    template <std::invocable<Arguments...> F>
    WEFT_PER_ISA function_ref(const F& f) noexcept
        : object_(&f), call_([](const void* object, Arguments... given) -> Result {
              return (*static_cast<const F*>(object))(given...);
          })
    {
    }

    Result operator()(Arguments... given) const { return call_(object_, given...); }

private:
    const void* object_;
    Result (*call_)(const void*, Arguments...);
};

using task = function_ref<void(std::size_t)>;
}  // namespace detail

/// Anything that can run `f(0)` to `f(n - 1)`, on up to `concurrency()` threads, and return when all have finished.
template <class E>
concept executor = requires(E& runner, std::size_t n, detail::task f) {
    { runner.concurrency() } -> std::convertible_to<std::size_t>;
    runner.parallel_for(n, f);
};

namespace detail
{
/// Gives a variable another value until the end of the scope.
template <class T>
class scoped_value
{
public:
    scoped_value(T& variable, std::type_identity_t<T> value) noexcept : variable_(variable), outer_(variable)
    {
        variable = value;
    }
    scoped_value(const scoped_value&) = delete;
    scoped_value& operator=(const scoped_value&) = delete;
    ~scoped_value() { variable_ = outer_; }

private:
    T& variable_;
    T outer_;
};

/// An executor with its type hidden, or by default none.
struct any_executor
{
    void* runner = nullptr;
    index concurrency = 1;
    void (*run)(void* runner, std::size_t count, task each) = nullptr;
};

/// The one that this thread's calls may use.
WEFT_SHARED inline thread_local any_executor current_executor;

inline namespace WEFT_ISA
{
/// Runs the tasks on `runner`. Executors never see an exception: the first one thrown is rethrown here.
template <class Executor>
void run_on(void* runner, std::size_t count, task each)
{
    const scoped_value no_nesting(current_executor, {});
#if defined(__cpp_exceptions)
    std::atomic_flag has_failed;
    std::exception_ptr failure;
    const auto guarded = [&](std::size_t i) {
        try
        {
            each(i);
        }
        catch (...)
        {
            if (!has_failed.test_and_set()) failure = std::current_exception();
        }
    };
    static_cast<Executor*>(runner)->parallel_for(count, task(guarded));
    if (failure) std::rethrow_exception(failure);
#else
    static_cast<Executor*>(runner)->parallel_for(count, each);
#endif
}

/// Waking a thread costs about as much as moving this many bytes.
inline constexpr index bytes_per_worker = index{128} << 10;

/// How many workers should share `items` that together cost as much as moving `bytes`.
inline index workers_for(index bytes, index items) noexcept
{
    if (bytes < 2 * bytes_per_worker) return 1;
    return larger(1, smaller(smaller(current_executor.concurrency, items), bytes / bytes_per_worker));
}

/// Calls `work(worker, first, last)` for one range of the `items` per worker.
inline void share(index workers, index items, function_ref<void(index, index, index)> work)
{
    if (workers == 1) return work(0, 0, items);
    const auto each = [&](std::size_t i) {
        const auto worker = static_cast<index>(i);
        work(worker, range_start(items, workers, worker), range_start(items, workers, worker + 1));
    };
    current_executor.run(current_executor.runner, static_cast<std::size_t>(workers), each);
}
}  // namespace WEFT_ISA
}  // namespace detail

/// Lets the weft calls that this thread makes use `runner` until the scope ends. Scopes nest.
///
///     weft::parallel_scope scope{weft::openmp_executor{}};
class parallel_scope
{
public:
    /// Borrows `runner`, which must outlive the scope.
    template <executor E>
    WEFT_PER_ISA [[nodiscard]] explicit parallel_scope(E& runner) : scope_(detail::current_executor, erased(runner))
    {
    }

    /// Keeps a temporary executor.
    template <executor E>
        requires(!std::is_reference_v<E>)
    WEFT_PER_ISA [[nodiscard]] explicit parallel_scope(E&& runner)
        : kept_(std::make_shared<std::remove_const_t<E>>(std::forward<E>(runner))),
          scope_(detail::current_executor, erased(*static_cast<E*>(kept_.get())))
    {
    }

private:
    template <class E>
    WEFT_PER_ISA static detail::any_executor erased(E& runner)
    {
        return {const_cast<std::remove_const_t<E>*>(std::addressof(runner)), detail::integer(runner.concurrency()),
                detail::run_on<E>};
    }

    std::shared_ptr<void> kept_;
    detail::scoped_value<detail::any_executor> scope_;
};
}  // namespace weft
