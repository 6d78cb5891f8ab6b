// What the measurements of the kernels' strategies share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include <weft/infer/layout.hpp>
#include <weft/kernel/box/steering.hpp>
#include <weft/kernel/box/strided.hpp>

#include "measure.hpp"

namespace kernel = weft::kernel;

/// A box of zeros that owns its memory. `strides` are in elements, and by default row-major.
struct Box : kernel::strided
{
    std::shared_ptr<std::byte[]> memory;

    Box(const weft::dims& shape, std::int64_t element_width, weft::dims strides = {}) : strided(nullptr, element_width)
    {
        if (strides.empty()) strides = weft::detail::row_major_strides(shape);
        std::int64_t reach = width;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
        {
            axes.push_back({shape[axis], shape[axis] > 1 ? strides[axis] * width : 0});
            reach += (shape[axis] - 1) * axes.back().stride;
        }
        memory = std::make_shared<std::byte[]>(static_cast<std::size_t>(reach));
        origin = memory.get();
    }
};

inline weft::dims shape_of(const kernel::strided& box)
{
    weft::dims shape;
    for (const kernel::dimension& axis : box.axes) shape.push_back(axis.extent);
    return shape;
}

void measure_reducing_strategies(const Settings& settings);

/// Times `run(steering)`, which returns the strategy that it took. A build that takes another for the job has no row.
template <class Strategy, class Run>
void worth(const Settings& settings, const std::string& name, Strategy strategy, const Run& run)
{
    using steering = kernel::steering<Strategy>;
    if (!settings.includes(name) || run(steering{}) != strategy) return;
    require(run(steering::without(strategy)) != strategy, name + ": the strategy cannot be left out");
    print(name, fastest({{"with", [&] { run(steering{}); }}, {"without", [&] { run(steering::without(strategy)); }}},
                        settings.seconds));
}
