// Tutorial 5: message passing on a graph. take reads a row for each edge, and put combines rows at each node.
#include <cstddef>
#include <cstdint>
#include <limits>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/generators/xbuilder.hpp>

#include "support/check.hpp"

namespace
{
using Floats = xt::xarray<float>;

/// Edge `e` leads from node `source(e)` to node `target(e)`.
struct Graph
{
    xt::xarray<std::int32_t> source, target;
};

// One layer of a graph network: each node becomes the mean of the nodes that point to it.
Floats mean_of_neighbours(const Graph& graph, const Floats& features)
{
    const Floats messages = weft::take(features, graph.source, 0);  // [edges, features]

    // put starts from its first argument, and applies the updates in order. Repeated targets accumulate.
    const Floats sums = weft::put(xt::zeros<float>(features.shape()), graph.target, messages, 0, weft::combine::add);

    // Updates broadcast, so a single value counts the edges into every node.
    Floats degree = xt::zeros<float>({features.shape(0)});
    weft::put_inplace(degree, graph.target, 1.0F, 0, weft::combine::add);
    return sums / weft::maximum(weft::expand_dims(degree, {1}), 1.0F);
}

// Another combiner makes another algorithm. With the minimum, passing messages is Bellman-Ford.
Floats distances_from_first_node(const Graph& graph, const Floats& lengths, std::size_t nodes)
{
    Floats distance(Floats::shape_type{nodes}, std::numeric_limits<float>::infinity());
    distance(0) = 0;
    for (std::size_t round = 1; round < nodes; ++round)
    {
        const Floats offers = weft::take(distance, graph.source, 0) + lengths;
        weft::put_inplace(distance, graph.target, offers, 0, weft::combine::min);
    }
    return distance;
}
}  // namespace

int main()
{
    //  0 ---> 1
    //  |    / |
    //  v  /   v
    //  2 <--- 3      (the diagonal leads from 1 to 2)
    const Graph graph{.source = {0, 0, 1, 1, 3}, .target = {1, 2, 2, 3, 2}};

    const Floats features{{1, 10}, {2, 20}, {4, 40}, {6, 60}};
    check(mean_of_neighbours(graph, features) == Floats{{0, 0}, {1, 10}, {3, 30}, {2, 20}},
          "node 2 averages nodes 0, 1 and 3, and node 0 hears nothing");

    const Floats lengths{1, 9, 5, 1, 2};
    check(distances_from_first_node(graph, lengths, 4) == Floats{0, 1, 4, 2}, "the shortest way to 2 is by 1 and 3");

    // Any function of two elements will do as a combiner. This one keeps the first message to arrive.
    const auto first = [](float held, float arriving) { return held != 0 ? held : arriving; };
    check(weft::put(Floats{0, 0, 0, 0}, graph.target, lengths, 0, first) == Floats{0, 1, 9, 1},
          "updates arrive in the order of the edges");
}
