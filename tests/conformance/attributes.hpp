// A case's `attrs`. The JSON stays out of this header, so that the files that call weft are quicker to compile.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace conformance
{
class attributes
{
public:
    /// `object` must outlive the attributes.
    explicit attributes(const nlohmann::json& object) : object_(&object) {}

    bool has(const char* key) const;

    /// The argument called `key`: an integer, a double, a string, dims or one of weft's enumerations.
    template <class T>
    T get(const char* key);

    template <class T>
    std::optional<T> find(const char* key)
    {
        return has(key) ? std::optional(get<T>(key)) : std::nullopt;
    }

    /// The operations of a chain, each with its own attributes.
    std::vector<std::pair<std::string, attributes>> steps();

    /// Reads all that is left as one of weft's option structs, so the other arguments must be read first.
    template <class Options>
    Options options();

    /// Throws if an attribute was never asked for, since the call made was then not the one that the case describes.
    void require_all_used() const;

private:
    const nlohmann::json& use(const char* key);

    const nlohmann::json* object_;
    std::set<std::string> used_;
};
}  // namespace conformance
