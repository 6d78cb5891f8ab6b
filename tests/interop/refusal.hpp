#pragma once

#include <string>

#include <weft/core/error.hpp>

/// The kind and message with which `call` is refused, or "accepted".
template <class Call>
std::string refusal_from(const Call& call)
{
    try
    {
        static_cast<void>(call());
    }
    catch (const weft::error& error)
    {
        return std::string(weft::to_string(error.kind())) + ": " + error.what();
    }
    return "accepted";
}
