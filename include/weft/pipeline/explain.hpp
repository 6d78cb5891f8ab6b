// A pipeline as text: its stages, and what running it would do.
#pragma once

#include <iosfwd>
#include <string>

#include "weft/pipeline/elementwise.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class = on_demand>
std::string size_in_words(index bytes)
{
    if (bytes < 10 << 10) return std::to_string(bytes) + " bytes";
    return bytes < 10 << 20 ? std::to_string(ceil_div(bytes, 1 << 10)) + " KiB"
                            : std::to_string(ceil_div(bytes, 1 << 20)) + " MiB";
}

template <class Use = on_demand>
std::string stage_label(const stage_graph<Use>& graph, std::size_t number)
{
    if (number == graph.last()) return "the result";
    // Only appending, since g++ 12 reports a false overlap in an insertion at -O3.
    return std::string("#").append(std::to_string(number)) + " " + graph.nodes[number].what->name;
}

template <class Use = on_demand>
std::string stage_line(const stage_graph<Use>& graph, std::size_t number)
{
    const stage& what = *graph.nodes[number].what;
    std::string line = stage_label(graph, number) + " " + to_string(what.shape);
    const char* separator = " of #";
    for (const std::size_t input : graph.inputs_of(number))
        line.append(std::exchange(separator, ", #")).append(std::to_string(input));
    return line;
}

template <class Use = on_demand>
std::string pass_line(const stage_graph<Use>& graph, const pass& planned)
{
    const typename stage_graph<Use>::node& filled = graph.nodes[planned.stage];
    std::string line = stage_label(graph, planned.stage);
    if (planned.is_check) return line + ": its indices are checked";
    line += ": " + std::to_string(planned.tiles) + (planned.blocks.count > 0 ? " strip" : " tile")
            + (planned.tiles == 1 ? " of " : "s of ") + to_string(planned.tile);
    line += planned.buffer_bytes == 0 ? ", no buffers" : ", buffers of " + size_in_words(planned.buffer_bytes);
    if (filled.stored_because == nullptr) return line;
    return line + "; stored whole (" + size_in_words(element_count(filled.what->shape) * filled.what->width)
           + ") because " + filled.stored_because;
}

template <class Use = on_demand>
WEFT_NOINLINE std::string printed(checker& check, const edge& result)
{
    const stage_graph<Use> graph(check, result, {.reads_examples = true});
    std::string text = "pipeline of shape ";
    text += to_string(result.shape());
    for (std::size_t number = 0; number < graph.last(); ++number) text.append("\n  ").append(stage_line(graph, number));
    return text;
}

template <class Use = on_demand>
WEFT_NOINLINE std::string explained(checker& check, const edge& result)
{
    stage_graph<Use> graph(check, result, {.reads_examples = true});
    tile_planner<Use> planner(graph);
    const schedule<Use> whole(graph, planner, place({destination_slot, 0, result.width()}, region(result.shape())), {});
    std::string text = "stages\n";
    for (std::size_t number = 0; number < graph.nodes.size(); ++number) text += "  " + stage_line(graph, number) + "\n";
    text += "passes\n";
    for (const pass& planned : whole.passes) text += "  " + pass_line(graph, planned) + "\n";
    if (small_run<Use>::suits(graph, tile_limits{}.unscheduled))
        text += "It is so small that only a plan makes these passes. A run computes each stage whole.\n";
    return text;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The stages of a pipeline, and the passes that would write it to a row-major array: their tiles, what is stored
/// whole, and why. It computes nothing. The text is for people, and may change.
template <tensor X>
[[nodiscard]] std::string explain(const X& x)
{
    detail::checker check{"explain"};
    return explained(check, detail::edge_of(check, x));
}

/// Prints the shape and the stages of a pipeline, or of an expression with one in it, without running it.
template <class Char, class Traits, detail::piped X>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const X& x)
{
    detail::checker check{"operator<<"};
    return out << printed(check, detail::edge_of(check, x)).c_str();
}
}  // namespace weft::inline WEFT_ISA
