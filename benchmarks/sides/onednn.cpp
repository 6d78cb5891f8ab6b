// The workloads that are one primitive of oneDNN.
#include <map>
#include <numeric>
#include <optional>

#include <dnnl.hpp>

#include "side.hpp"

namespace
{
using dims = dnnl::memory::dims;
using layout = dnnl::memory::desc;

dims listed(Ints values) { return {values.begin(), values.end()}; }

/// A row-major tensor. Types that oneDNN lacks throw.
layout dense(const dims& shape, std::string_view dtype)
{
    using enum dnnl::memory::data_type;
    static const std::map<std::string_view, dnnl::memory::data_type> types{
        {"u8", u8}, {"f16", f16}, {"bf16", bf16}, {"f32", f32}};
    dims strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), dnnl::memory::dim{1}, std::multiplies{});
    return {shape, types.at(dtype), strides};
}

/// Axis `i` of the result is axis `order[i]` of `given`.
layout permuted(const layout& given, const dims& order)
{
    std::vector<int> places(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) places[static_cast<std::size_t>(order[i])] = static_cast<int>(i);
    return given.permute_axes(places);
}

class Prepared
{
public:
    Prepared(std::string_view op, const Tensor* t, const Ints* a)
        : source_(dense(listed(t[1].shape), t[1].dtype)), target_(dense(listed(t[0].shape), t[0].dtype)),
          primitive_(choose(op, a)),
          arguments_{{DNNL_ARG_SRC, {source_, engine_, t[1].data}}, {DNNL_ARG_DST, {target_, engine_, t[0].data}}}
    {
    }

    void run()
    {
        primitive_.execute(stream_, arguments_);
        stream_.wait();
    }

private:
    dnnl::primitive choose(std::string_view op, const Ints* a)
    {
        using enum dnnl::algorithm;
        constexpr auto inference = dnnl::prop_kind::forward_inference;
        if (op == "transpose")
            return dnnl::reorder({engine_, source_ = permuted(source_, listed(a[0])), engine_, target_});
        if (op == "softmax")
            return dnnl::softmax_forward(
                {engine_, inference, softmax_accurate, source_, target_, source_.get_ndims() - 1});
        if (op == "sum" || op == "mean" || op == "amax")
        {
            dims shape = source_.get_dims();
            for (const std::int64_t axis : a[0]) shape[static_cast<std::size_t>(axis)] = 1;
            const auto how = op == "amax" ? reduction_max : op == "sum" ? reduction_sum : reduction_mean;
            return dnnl::reduction({engine_, how, source_, target_ = dense(shape, "f32"), 0, 0});
        }
        if (op == "max_pool_channels_last")
            for (layout* one : {&source_, &target_}) *one = permuted(*one, {0, 3, 1, 2});
        else if (op != "max_pool" && op != "average_pool") throw std::invalid_argument("no such primitive");
        const dims padding(a[0].size, a[2][0]);
        return dnnl::pooling_forward({engine_, inference,
                                      op == "average_pool" ? pooling_avg_include_padding : pooling_max, source_,
                                      target_, listed(a[1]), listed(a[0]), dims(a[0].size, 0), padding, padding});
    }

    dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream_{engine_};
    layout source_;
    layout target_;
    dnnl::primitive primitive_;
    std::unordered_map<int, dnnl::memory> arguments_;
};

std::optional<Prepared> prepared;
}  // namespace

void forget() { prepared.reset(); }

bool run(const char* name, const Tensor* t, std::size_t /*count*/, const Ints* a)
{
    try
    {
        if (!prepared) prepared.emplace(name, t, a);
    }
    catch (const std::exception&)
    {
        return false;  // oneDNN has nothing for this operation, type or processor
    }
    prepared->run();
    return true;
}
