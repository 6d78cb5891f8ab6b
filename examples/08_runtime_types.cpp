// Tutorial 8: an inference runtime's edge, where element types and options arrive as data; and planning without data.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <nlohmann/json.hpp>
#include <weft/interop/json.hpp>
#include <weft/weft.hpp>

#include "support/check.hpp"

namespace
{
/// A tensor as a runtime holds it: the element type is a tag.
struct Buffer
{
    weft::dtype type;
    weft::dims shape;
    void* data;
};

// dispatch turns the tag into a template parameter, once. Everything inside is statically typed.
void run_max_pool(const Buffer& out, const Buffer& in, const weft::pool_options& options)
{
    weft::dispatch(in.type, [&]<class T>(std::type_identity<T>) {
        // The function is compiled for every type, so say which ones this runtime has kernels for.
        if constexpr (std::is_same_v<T, float> || std::is_same_v<T, std::uint8_t>)
            weft::max_pool_into(weft::wrap(static_cast<T*>(out.data), out.shape),
                                weft::wrap(static_cast<const T*>(in.data), in.shape), options);
        else throw std::runtime_error("no MaxPool for " + std::string(weft::to_string(in.type)));
    });
}

void run_a_node_from_a_model()
{
    // The keys are ONNX's attribute names.
    const auto attributes = nlohmann::json::parse(R"({"kernel_shape": [3], "strides": [2], "auto_pad": "SAME_UPPER"})");
    const auto options = attributes.get<weft::pool_options>();

    // Shapes are worked out when the model loads, so that buffers can be set aside before any data comes.
    const weft::dims input_shape{1, 1, 6};
    const weft::dims output_shape = weft::infer::max_pool(input_shape, options).value();
    check(output_shape == weft::dims{1, 1, 3}, "the result's shape is known in advance");

    std::vector<std::uint8_t> bytes{3, 1, 4, 1, 5, 9};
    std::vector<std::uint8_t> pooled_bytes(3);
    run_max_pool({weft::dtype::uint8, output_shape, pooled_bytes.data()},
                 {weft::dtype::uint8, input_shape, bytes.data()}, options);
    check(pooled_bytes == std::vector<std::uint8_t>{4, 5, 9}, "the node runs on bytes");

    std::vector<float> floats{-2, -7, -1, -8, -2, -8};
    std::vector<float> pooled_floats(3);
    run_max_pool({weft::dtype::float32, output_shape, pooled_floats.data()},
                 {weft::dtype::float32, input_shape, floats.data()}, options);
    check(pooled_floats == std::vector<float>{-1, -1, -2}, "and on floats");

    // A model that does not fit is turned away with a reason, and no exception.
    const auto verdict = weft::infer::max_pool({1, 1, 6, 6}, options);
    check(!verdict.has_value(), "a 1-D kernel does not suit a 2-D input");
    std::cout << verdict.error().message() << '\n';
}

// A scheduler or a simulator needs costs and never sees data. pool_for_ratio invents a pool that scales each spatial
// extent by a ratio, and pool_cost counts its work in closed form, however large the tensor.
void cost_synthetic_workloads()
{
    const weft::dims input{64, 256, 1000, 1000};
    const std::int64_t compares_per_cycle = 16;
    for (const double ratio : {0.999, 0.99, 0.9})
    {
        const auto options = weft::infer::pool_for_ratio(input, weft::direction::forward, ratio).value();
        const auto output = weft::infer::max_pool(input, options).value();
        const auto work = weft::infer::pool_cost(input, options).value();
        std::cout << nlohmann::json(options) << " gives " << weft::to_string(output) << " in "
                  << work.cycles(compares_per_cycle) << " cycles\n";

        const std::int64_t window = options.kernel_shape[0] * options.kernel_shape[1];
        check(work.compares == work.elements_written * (window - 1), "a window of n elements takes n - 1 compares");
        check(weft::infer::pool_input_shape(output, options).value() == input, "the output's shape leads back");
    }
}
}  // namespace

int main()
{
    run_a_node_from_a_model();
    cost_synthetic_workloads();
}
