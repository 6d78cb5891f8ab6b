// A plug-in with hidden visibility and its own copy of weft, which plugin_host.cpp loads twice.

#include <vector>
#include <weft/weft.hpp>

#include "builds/plugin.hpp"

namespace
{
struct counting_executor
{
    int* calls;

    static std::size_t concurrency() { return 4; }

    template <class F>
    void parallel_for(std::size_t count, const F& f) const
    {
        ++*calls;
        for (std::size_t i = 0; i < count; ++i) f(i);
    }
};

int executor_calls()
{
    int calls = 0;
    const weft::parallel_scope scope{counting_executor{&calls}};
    const xt::xarray<float> x = xt::ones<float>({1, 1, 1024, 1024});
    static_cast<void>(weft::max_pool(x, {.kernel_shape = {2, 2}, .strides = {2, 2}}));
    return calls;
}

long allocations_of_a_plan(const long& allocations)
{
    std::vector<float> from(200'000);
    std::vector<float> to(500'000);
    const auto x = weft::wrap(from.data(), {200'000});
    const auto y = weft::wrap(to.data(), {500'000});
    const auto job = [](auto a) { return weft::resize(a, {.sizes = {500'000}, .mode = weft::resize_mode::cubic}); };
    const auto plan = weft::prepare(job, y, x);
    const long before = allocations;
    plan(y, x);
    return allocations - before;
}
}  // namespace

extern "C" [[gnu::visibility("default")]] const plugin weft_plugin{executor_calls, allocations_of_a_plan};
