#include "conformance/call.hpp"

#include <utility>

#include "conformance/failure.hpp"

namespace conformance
{
call::call(std::string op, attributes given, const std::vector<tensor>& inputs, const std::vector<tensor>& expected,
           const layout& input_layout, const layout* destination_layout)
    : op_(std::move(op)), attributes_(std::move(given)), expected_(expected), destination_layout_(destination_layout)
{
    for (const tensor& source : inputs) inputs_.emplace_back(source, input_layout);
    assumed_shape_ = input(0).shape();
}

placement& call::input(std::size_t i)
{
    if (i >= inputs_.size()) throw failure("input " + std::to_string(i) + " is missing");
    return inputs_[i];
}

placement& call::destination(weft::dtype type)
{
    const std::size_t i = destinations_.size();
    const weft::dims& shape = i < expected_.size() ? expected_[i].shape : assumed_shape_;
    return destinations_.emplace_back(tensor{type, shape, {}}, *destination_layout_);
}

placement& call::operand() { return destinations_.emplace_back(input(0).read(), *destination_layout_); }

void call::assume_shape(const weft::result<weft::dims>& inferred)
{
    if (inferred) assumed_shape_ = *inferred;
}

void call::keep(weft::dtype type, const weft::dims& shape, const void* row_major_elements)
{
    const auto* const first = static_cast<const std::byte*>(row_major_elements);
    returned_.push_back({type, shape, {first, first + element_count(shape) * weft::size_of(type)}});
}

std::vector<tensor> call::outputs() const
{
    attributes_.require_all_used();
    require_inputs_unchanged();
    std::vector<tensor> all = returned_;
    for (const placement& written : destinations_) all.push_back(written.read());
    return all;
}

void call::require_nothing_written() const
{
    require_inputs_unchanged();
    for (const placement& refused : destinations_)
        if (!refused.unchanged()) throw failure("the call was refused, but wrote to its destination");
}

void call::require_inputs_unchanged() const
{
    for (const placement& source : inputs_)
        if (!source.unchanged()) throw failure("an input was overwritten");
}
}  // namespace conformance
