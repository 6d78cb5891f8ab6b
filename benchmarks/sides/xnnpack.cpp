// The workloads that are one operator of XNNPACK, as Debian 12 has it.
#include <limits>
#include <memory>

#include <xnnpack.h>

#include "side.hpp"

namespace
{
constexpr float unbounded = std::numeric_limits<float>::infinity();

std::unique_ptr<xnn_operator, decltype(&xnn_delete_operator)> prepared(nullptr, xnn_delete_operator);

/// Leaves `made` null if there is no such operator.
void prepare(xnn_operator_t& made, std::string_view op, const Tensor* t, const Ints* a)
{
    const auto in = [=](std::size_t axis) { return static_cast<std::size_t>(t[1].shape[axis]); };
    const auto attribute = [=](std::size_t i) { return static_cast<std::uint32_t>(a[i][0]); };
    const auto* const source = static_cast<const float*>(t[1].data);
    auto* const target = static_cast<float*>(t[0].data);
    if (op == "softmax")
    {
        xnn_create_softmax_nc_f32(in(1), in(1), in(1), 0, &made);
        xnn_setup_softmax_nc_f32(made, in(0), source, target, nullptr);
    }
    if (t[1].shape.size != 4) return;

    const std::size_t last = in(3);
    const bool is_global_average = op == "mean" && a[0].size == 2;
    if (is_global_average && attribute(0) == 2)
    {
        xnn_create_global_average_pooling_ncw_f32(in(1), -unbounded, unbounded, 0, &made);
        xnn_setup_global_average_pooling_ncw_f32(made, in(0), in(2) * last, source, target, nullptr);
    }
    if (is_global_average && attribute(0) == 1)
    {
        xnn_create_global_average_pooling_nwc_f32(last, last, last, -unbounded, unbounded, 0, &made);
        xnn_setup_global_average_pooling_nwc_f32(made, in(0), in(1) * in(2), source, target, nullptr);
    }
    if (op == "max_pool_channels_last")
    {
        const std::uint32_t padding = attribute(2);
        xnn_create_max_pooling2d_nhwc_f32(padding, padding, padding, padding, attribute(0), attribute(0), attribute(1),
                                          attribute(1), 1, 1, last, last, last, -unbounded, unbounded, 0, &made);
        xnn_setup_max_pooling2d_nhwc_f32(made, in(0), in(1), in(2), source, target, nullptr);
    }
    if (op == "resize" && attribute(1) == 1 && attribute(2) == 1 && a[2][1] == 0)  // bilinear, with channels last
    {
        xnn_create_resize_bilinear2d_nhwc_f32(last, last, last, 0, &made);
        xnn_setup_resize_bilinear2d_nhwc_f32(made, in(0), in(1), in(2), attribute(0), static_cast<std::size_t>(a[0][1]),
                                             source, target, nullptr);
    }
}
}  // namespace

void forget() { prepared.reset(); }

bool run(const char* name, const Tensor* t, std::size_t /*count*/, const Ints* a)
{
    if (!prepared && t[0].dtype == std::string_view("f32") && xnn_initialize(nullptr) == xnn_status_success)
    {
        xnn_operator_t made = nullptr;
        prepare(made, name, t, a);
        prepared.reset(made);
    }
    return prepared && xnn_run_operator(prepared.get(), nullptr) == xnn_status_success;
}
