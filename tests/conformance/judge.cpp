#include "conformance/judge.hpp"

#include <array>
#include <exception>
#include <optional>
#include <vector>

#include <weft/interop/json.hpp>

#include "conformance/call.hpp"
#include "conformance/failure.hpp"
#include "conformance/planning.hpp"

namespace conformance
{
namespace
{
using nlohmann::json;

const operations& all_operations()
{
    static const operations table = [] {
        operations all;
        for (const auto add : {add_views, add_assembly, add_gathers, add_scatters, add_windows, add_reductions,
                               add_scans, add_resizing, add_statistics, add_ordering, add_vision})
            add(all);
        return all;
    }();
    return table;
}

std::vector<tensor> tensors(const json& one_case, const char* key)
{
    std::vector<tensor> decoded;
    for (const json& spelt : one_case.value(key, json::array()))
        decoded.push_back(decode(spelt.at("dtype").get<std::string>(), spelt.at("shape").get<weft::dims>(),
                                 spelt.at("hex").get<std::string>()));
    return decoded;
}

/// Runs `attempt` and returns whether weft accepted it. Throws unless that is what the case expects.
bool accepted(const json& one_case, const auto& attempt)
{
    const std::string want = one_case.value("error", "");
    try
    {
        attempt();
    }
    catch (const weft::error& refused)
    {
        const std::string kind(weft::to_string(refused.kind()));
        if (want == "any" || want == kind) return false;
        throw failure("refused as " + kind + " (" + refused.what() + "), want " + (want.empty() ? "a result" : want));
    }
    if (!want.empty()) throw failure("accepted, want a refusal as " + want);
    return true;
}

void judge_plan(const json& one_case, planners::mapped_type plan)
{
    attributes given(one_case.at("attrs"));
    json got;
    if (!accepted(one_case, [&] { got = plan(given); })) return;
    given.require_all_used();
    for (const auto& want : one_case.at("result").items())
        if (got[want.key()] != want.value())
            throw failure(want.key() + " is " + got[want.key()].dump() + ", want " + want.value().dump());
}

void judge_call(const json& one_case, call& run, const std::vector<tensor>& want)
{
    if (!accepted(one_case, [&] { all_operations().at(run.op())(run); }))
    {
        run.require_nothing_written();
        return;
    }
    const std::vector<tensor> got = run.outputs();
    if (got.size() != want.size())
        throw failure("got " + std::to_string(got.size()) + " outputs, want " + std::to_string(want.size()));
    std::optional<double> tolerance;
    if (one_case.contains("tolerance")) tolerance = one_case.at("tolerance").get<double>();
    for (std::size_t i = 0; i < want.size(); ++i)
        require_equal(got[i], want[i], tolerance, one_case.value("slack", 0.0));
}

void judge_every_form(const json& one_case, const std::string& op)
{
    const std::vector<tensor> inputs = tensors(one_case, "inputs");
    const std::vector<tensor> want = tensors(one_case, "outputs");
    constexpr std::array ways{"returning form", "pipeline", "pipeline in tiny tiles", "plan"};
    const auto judge_form = [&](const layout& from, const layout* to, way how = way::eager) {
        try
        {
            call run(op, attributes(one_case.at("attrs")), inputs, want, from, to);
            run.how = how;
            judge_call(one_case, run, want);
        }
        catch (const std::exception& wrong)
        {
            const std::string form =
                to != nullptr ? std::string(to->name) + " destination" : ways[static_cast<std::size_t>(how)];
            throw failure(wrong.what() + (" [" + std::string(from.name) + " inputs; " + form + "]"));
        }
    };
    for (const layout& from : layouts)
    {
        for (const way how : {way::eager, way::pipeline, way::tiny_tiles, way::plan}) judge_form(from, nullptr, how);
        for (const layout& to : layouts) judge_form(from, &to);
    }
}
}  // namespace

bool is_known(const std::string& op) { return all_operations().contains(op) || all_planners().contains(op); }

void judge(const json& one_case)
{
    const auto op = one_case.at("op").get<std::string>();
    if (all_operations().contains(op)) judge_every_form(one_case, op);
    else if (all_planners().contains(op)) judge_plan(one_case, all_planners().at(op));
    else throw failure("unknown operation " + op);
}
}  // namespace conformance
