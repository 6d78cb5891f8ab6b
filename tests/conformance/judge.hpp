// Decides whether weft passes a case.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace conformance
{
bool is_known(const std::string& op);

/// Runs the case in every layout and form. Throws, saying what was wrong and in which of them, unless all pass.
void judge(const nlohmann::json& one_case);
}  // namespace conformance
