// One run of one case: its inputs in one layout, through one form of the operation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include <weft/core/result.hpp>

#include "conformance/attributes.hpp"
#include "conformance/placement.hpp"
#include "conformance/tensor.hpp"

namespace conformance
{
/// How the returning form is called.
enum class way : std::uint8_t
{
    eager,
    pipeline,
    tiny_tiles,  ///< as a pipeline whose tiles are so small that the case has seams
    plan
};

class call
{
public:
    /// Without a `destination_layout` the call is to the returning form. `expected` is empty if it should be refused.
    call(std::string op, attributes given, const std::vector<tensor>& inputs, const std::vector<tensor>& expected,
         const layout& input_layout, const layout* destination_layout);

    const std::string& op() const { return op_; }
    attributes& attrs() { return attributes_; }
    bool returning() const { return destination_layout_ == nullptr; }

    way how = way::eager;

    std::size_t input_count() const { return inputs_.size(); }
    std::size_t expected_count() const { return expected_.size(); }
    placement& input(std::size_t i);

    /// Room for the next output, in the shape that the case expects.
    placement& destination(weft::dtype type);

    /// A copy of the first input, to be updated in place.
    placement& operand();

    /// Gives destinations this shape when the case has none, because a refusal over an index needs the shapes right.
    void assume_shape(const weft::result<weft::dims>& inferred);

    /// Records an output of the returning form.
    void keep(weft::dtype type, const weft::dims& shape, const void* row_major_elements);

    /// The outputs of a call that was accepted. Throws if anything else was written.
    std::vector<tensor> outputs() const;

    /// Throws if a call that was refused wrote anything.
    void require_nothing_written() const;

private:
    void require_inputs_unchanged() const;

    std::string op_;
    attributes attributes_;
    const std::vector<tensor>& expected_;
    const layout* destination_layout_;
    weft::dims assumed_shape_;
    std::deque<placement> inputs_;
    std::deque<placement> destinations_;
    std::vector<tensor> returned_;
};

/// How to make each call, by the `op` of its case. One file fills in each family.
using operations = std::map<std::string, void (*)(call&)>;

void add_views(operations& table);
void add_assembly(operations& table);
void add_gathers(operations& table);
void add_scatters(operations& table);
void add_windows(operations& table);
void add_reductions(operations& table);
void add_scans(operations& table);
void add_resizing(operations& table);
void add_statistics(operations& table);
void add_ordering(operations& table);
void add_vision(operations& table);
}  // namespace conformance
