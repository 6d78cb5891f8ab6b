// Calls that must not compile. CMakeLists.txt turns each on by its macro; with none, the file is valid.
#include <complex>
#include <vector>

#include <weft/weft.hpp>
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/views/xview.hpp>

using floats = xt::xarray<float>;

void misuse([[maybe_unused]] floats& x, [[maybe_unused]] const floats& constant,
            [[maybe_unused]] xt::xarray<int>& whole, [[maybe_unused]] xt::xarray<bool>& flags,
            [[maybe_unused]] xt::xarray<std::complex<float>>& waves)
{
#if defined(WEFT_MIXED_DESTINATION)
    weft::roll_into(whole, x, {1}, {0});
#elif defined(WEFT_MIXED_UPDATES)
    weft::put_inplace(x, whole, whole, 0, weft::combine::add);
#elif defined(WEFT_WRITE_TO_CONST)
    weft::assign(weft::transpose(constant), x);
#elif defined(WEFT_WRITE_TO_BROADCAST)
    weft::broadcast(x, {2, 2}) = x;
#elif defined(WEFT_WRITE_TO_RESHAPE)
    weft::flatten(weft::transpose(x)) = 0;
#elif defined(WEFT_WRITE_TO_TEMPORARY)
    weft::put_inplace(floats(x), {0}, 1, 0);
#elif defined(WEFT_WRITE_TO_LAZY)
    weft::roll_into(x + x, x, {1}, {0});
#elif defined(WEFT_ASSIGN_TO_NAMED_VIEW)
    auto named = weft::transpose(x);
    named = x + x;
#elif defined(WEFT_POOL_COMPLEX)
    auto y = weft::max_pool(waves, {.kernel_shape = {2}});
#elif defined(WEFT_RANK_COMPLEX)
    auto y = weft::top_k(waves, 1, 0);
#elif defined(WEFT_SORT_COMPLEX)
    auto y = weft::sort(waves, 0);
#elif defined(WEFT_NARROW_ARGSORT)
    weft::argsort_into(whole, x, 0);
#elif defined(WEFT_SOFTMAX_OF_INTEGERS)
    auto y = weft::softmax(whole, 0);
#elif defined(WEFT_NARROW_CUMSUM)
    weft::cumsum_into(whole, whole, 0);
#elif defined(WEFT_NARROW_POSITIONS)
    weft::nonzero_into(whole, flags);
#elif defined(WEFT_AVERAGE_INTEGERS)
    auto y = weft::average_pool(whole, {.kernel_shape = {2}});
#elif defined(WEFT_ADAPTIVE_COMPLEX)
    auto y = weft::adaptive_max_pool(waves, {2});
#elif defined(WEFT_ADAPTIVE_INTEGERS)
    auto y = weft::adaptive_average_pool(whole, {2});
#elif defined(WEFT_NARROW_POOL_INDICES)
    weft::max_pool_with_indices_into(x, whole, constant, {.kernel_shape = {2}});
#elif defined(WEFT_SUM_BOOLS)
    auto y = weft::col2im(flags, {2}, {.block_shape = {2}});
#elif defined(WEFT_MEAN_AS_INTEGER)
    auto y = weft::mean<int>(whole);
#elif defined(WEFT_SUM_AS_BOOL)
    auto y = weft::sum<bool>(flags);
#elif defined(WEFT_SUM_TRUNCATES)
    weft::sum_into(whole, x, 0);
#elif defined(WEFT_REAL_SUM_OF_COMPLEX)
    auto y = weft::sum<float>(waves);
#elif defined(WEFT_AMAX_OF_COMPLEX)
    auto y = weft::amax(waves);
#elif defined(WEFT_BOOL_AS_AXES)
    auto y = weft::sum(x, true);
#elif defined(WEFT_SUM_OF_LONG_DOUBLES)
    auto y = weft::sum(xt::cast<long double>(x));
#elif defined(WEFT_NARROW_ARGMAX)
    weft::argmax_into(whole, x, 0);
#elif defined(WEFT_CONDITION_NOT_BOOL)
    auto y = weft::compress(x, whole, 0);
#elif defined(WEFT_BOOL_INDICES)
    auto y = weft::take(x, flags, 0);
#elif defined(WEFT_COMBINE_NOT_CALLABLE)
    weft::put_inplace(x, whole, constant, 0, 1);
#elif defined(WEFT_MAXIMUM_OF_COMPLEX)
    weft::put_inplace(waves, whole, waves, 0, weft::combine::max);
#elif defined(WEFT_UPDATES_NOT_A_TENSOR)
    weft::put_inplace(x, whole, std::vector<float>{}, 0, weft::combine::add);
#elif defined(WEFT_WRAP_VOID)
    static_cast<void>(weft::wrap(static_cast<void*>(x.data()), {2}));
#elif defined(WEFT_COMPLEX_TO_REAL)
    weft::assign(x, waves);
#elif defined(WEFT_MIXED_CONCATENATE)
    const floats y = weft::concatenate({x, whole}, 0);
#elif defined(WEFT_MIXED_STACK)
    const auto y = weft::stack({x, weft::flip(x), whole + 1}, 0);
#elif defined(WEFT_MIXED_CONCATENATE_INTO)
    weft::concatenate_into(x, {whole, whole}, 0);
#elif defined(WEFT_MIXED_STACK_INTO)
    weft::stack_into(x, {constant, whole}, 0);
#elif defined(WEFT_PARTS_NOT_A_LIST)
    const auto y = weft::concatenate(x, 0);
#elif defined(WEFT_BOOL_INDEX)
    const auto y = weft::take(x, true, 0);
#elif defined(WEFT_UNUSED_UPDATE)
    weft::dynamic_update_slice(x, constant, {0});
#elif defined(WEFT_UNUSED_PUT)
    weft::put(x, {0}, 1, 0);
#elif defined(WEFT_UNUSED_VIEW)
    weft::reshape(x, {-1});
#elif defined(WEFT_ELEMENT_OF_A_PIPELINE)
    x(0) = weft::lazy(x)(0);
#elif defined(WEFT_COMPARED_PIPELINE)
    flags(0) = weft::lazy(x) == constant;
#elif defined(WEFT_FLATTENED_PIPELINE)
    x = xt::flatten(weft::lazy(constant));
#elif defined(WEFT_SLICED_PIPELINE)
    x = xt::view(weft::lazy(constant), 0);
#elif defined(WEFT_WALKED_PIPELINE)
    for (const float element : weft::lazy(constant)) x(0) += element;
#elif defined(WEFT_WIDENED_PIPELINE)
    [](const weft::pipeline<float>& p) -> weft::pipeline<float> { return xt::exp(p * 0.5) + p; }(x);
#elif defined(WEFT_VECTOR_AS_TENSOR)
    x = weft::softmax(std::vector<float>{1, 2}, 0);
#elif defined(WEFT_PIPELINE_OF_A_LOCAL)
    [](const weft::pipeline<float>& p) -> weft::pipeline<float> {
        const floats local{1, 2};
        return p - local;
    }(x);
#elif defined(WEFT_JOB_THAT_BORROWS)
    auto plan = weft::prepare([&](auto a) { return a - constant; }, x, x);
#elif defined(WEFT_PLAN_OF_OTHER_TYPES)
    weft::prepare([](auto a) { return a; }, x, x)(x, whole);
#elif defined(WEFT_PLAN_WITHOUT_ITS_INPUT)
    weft::prepare([](auto a) { return a; }, x, x)(x);
#elif defined(WEFT_PLAN_OF_AN_EXPRESSION)
    auto plan = weft::prepare([](auto a) { return a; }, x, x + x);
#elif defined(WEFT_VIEW_OF_A_LOCAL)
    [] {
        floats local{1, 2};
        return weft::flip(local, 0);
    }();
#endif
}

// A view may outlive a temporary, which it keeps, and another view or an adaptor, which own nothing.
auto of_a_temporary(const floats& x) { return weft::flip(weft::transpose(floats(x)), 0); }

auto of_a_view(floats& x)
{
    const auto named = weft::transpose(x);
    return weft::flip(named, 0);
}

auto of_an_adaptor(std::vector<float>& memory)
{
    auto named = xt::adapt(memory);
    return weft::flip(named, 0);
}
