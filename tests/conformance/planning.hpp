// The cases that work on shapes alone.
#pragma once

#include <map>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "conformance/attributes.hpp"

namespace conformance
{
/// By `op`, a function that gives every key that a case's `result` may have.
using planners = std::map<std::string, nlohmann::json (*)(attributes&)>;

planners all_planners();
}  // namespace conformance
