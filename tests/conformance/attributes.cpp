#include "conformance/attributes.hpp"

#include <cstdint>

#include <weft/interop/json.hpp>

#include "conformance/failure.hpp"

namespace conformance
{
bool attributes::has(const char* key) const { return object_->contains(key); }

const nlohmann::json& attributes::use(const char* key)
{
    if (!has(key)) throw failure(std::string("the attribute ") + key + " is missing");
    used_.insert(key);
    return object_->at(key);
}

template <class T>
T attributes::get(const char* key)
{
    return use(key).get<T>();
}

std::vector<std::pair<std::string, attributes>> attributes::steps()
{
    std::vector<std::pair<std::string, attributes>> chain;
    for (const nlohmann::json& step : use("steps")) chain.emplace_back(step.at("op"), attributes(step.at("attrs")));
    return chain;
}

template <class Options>
Options attributes::options()
{
    nlohmann::json rest = nlohmann::json::object();
    for (const auto& item : object_->items())
        if (used_.insert(item.key()).second) rest[item.key()] = item.value();
    return rest.get<Options>();
}

void attributes::require_all_used() const
{
    for (const auto& item : object_->items())
        if (!used_.contains(item.key())) throw failure("unknown attribute " + item.key());
}

template bool attributes::get(const char*);
template double attributes::get(const char*);
template std::int64_t attributes::get(const char*);
template std::string attributes::get(const char*);
template weft::bounds attributes::get(const char*);
template weft::dims attributes::get(const char*);
template weft::direction attributes::get(const char*);
template weft::order attributes::get(const char*);
template weft::pad_mode attributes::get(const char*);
template weft::side attributes::get(const char*);
template weft::sorting attributes::get(const char*);
template weft::ties attributes::get(const char*);

template weft::cumsum_options attributes::options();
template weft::gather_dims attributes::options();
template weft::norm_options attributes::options();
template weft::pad_options attributes::options();
template weft::patch_options attributes::options();
template weft::pool_options attributes::options();
template weft::resize_options attributes::options();
template weft::yuv_options attributes::options();
template weft::warp_options attributes::options();
template weft::sample_options attributes::options();
template weft::roi_options attributes::options();
template weft::nms_options attributes::options();
template weft::blur_options attributes::options();
template weft::scatter_dims attributes::options();
}  // namespace conformance
