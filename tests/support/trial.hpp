// One random call of weft: it makes up the arguments, and holds the outcome against a reference's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <weft/core/executor.hpp>
#include <weft/core/result.hpp>

#include "support/choices.hpp"
#include "support/placed.hpp"
#include "support/tensor.hpp"

namespace support
{
template <class Signature>
using callback = weft::detail::function_ref<Signature>;

struct settings
{
    i64 bytes = 4096;                  ///< the most that the main tensor holds
    bool large = false;                ///< it holds at least a quarter of that
    i64 last_extent = 0;               ///< if not 0, the extent of its last axis
    std::size_t width = 0;             ///< if not 0, the size of its elements, where the operation takes such
    bool hostile = false;              ///< some arguments are wrong or extreme
    bool fenced = false;               ///< every tensor begins or ends at a protected page
    bool failing_allocations = false;  ///< each allocation of a call that writes fails once
    bool first_calls = false;  ///< each call into a destination is a new thread's first; a small one may not allocate
    bool watching_stack = false;  ///< the stack that such a call takes is measured
    bool finite = false;  ///< so are all values, and a call into a destination may raise no floating-point exception
};

/// What a run of trials came to.
struct tally
{
    int matched = 0;
    int refused = 0;
    int failed_allocations = 0;
    int first_calls = 0;
    std::size_t deepest_stack = 0;
    std::size_t digest = 0;  ///< of every bit of every result
};

/// weft and the reference disagree. The text lists the call's arguments.
struct mismatch : std::runtime_error
{
    using std::runtime_error::runtime_error;
};

enum class content : std::uint8_t
{
    bits,       ///< any bit pattern
    whole,      ///< small whole numbers, which add up exactly and tie often
    fractions,  ///< from 0 to 1, so that the order of a sum shows in its last bits
    extremes,   ///< small whole numbers among NaNs, infinities, signed zeros and the type's limits
    unbounded,  ///< small whole numbers among NaNs and infinities
    lowest,     ///< nearly all the least value there is
    units,      ///< 1, -1, i and -i, which multiply exactly
    flags       ///< 0 and 1, sparse or dense
};

tensor random_tensor(choices& source, const element& type, const dims& shape, content kind);

/// What the reference and the shape rule say of a call.
struct expectation
{
    std::optional<tensor> want;  ///< nothing if the call is to be refused, or is too big to check
    weft::result<dims> rule = dims{};
    bool too_big = false;
    match how = match::bits;
};

class trial final : public choices
{
public:
    trial(choices& source, const settings& limits, tally& outcome) : source_(source), limits_(limits), outcome_(outcome)
    {
    }

    std::size_t below(std::size_t count) override { return source_.below(count); }
    std::size_t wanted_width() const override { return limits_.width; }
    bool wants_finite() const override { return limits_.finite; }
    bool is_large() const { return limits_.large; }

    /// A rank from `least` to `most`; now and then, one past what fits in a `dims` without the heap.
    std::size_t rank(std::size_t least, std::size_t most);

    /// A shape within the settings' size, once it has been multiplied by `growth`.
    dims shape(std::size_t rank, const element& type, i64 growth = 1);

    /// One of `rank` axes, or some of them in any order, each counted from either end.
    i64 spelled(std::size_t axis, std::size_t rank);
    dims spelled(const dims& axes, std::size_t rank);
    dims some_axes(std::size_t rank);

    /// Records an argument for the report. A hostile trial may return a spoiled one.
    i64 argument(const char* name, i64 value);
    dims argument(const char* name, dims values);

    /// A hostile trial may return a slightly different shape.
    dims spoiled_shape(const dims& shape);

    /// Records a choice that cannot be wrong.
    void note(const std::string& text) { report_ += "\n  " + text; }

    template <class Enum>
    Enum option(const char* name, std::initializer_list<Enum> options)
    {
        const Enum chosen = among(options);
        note(std::string(name) + ' ' + std::to_string(static_cast<int>(chosen)));
        return chosen;
    }

    /// Tensors in random layouts. Now and then one overlaps the first tensor, if that has the same type.
    placed input(const char* name, const tensor& values);
    placed input(const char* name, const element& type, const dims& shape, content kind = content::bits);
    placed operand(const element& type, const dims& shape, content kind = content::bits);
    placed destination(const element& type, const dims& shape);

    /// Indices into axes of `extents`, which take turns along `vector_axis`. With `stray`, some point outside.
    placed indices(const element& type, const dims& shape, const dims& extents, std::size_t vector_axis, bool stray,
                   bool negative = true);

    /// Runs the reference, and checks that the shape rule agrees with it.
    expectation expect(callback<tensor()> reference, const weft::result<dims>& rule, match how = match::bits);

    /// Checks an operation's returning form, and its `_into` form on a destination of `type`.
    void check(const expectation& expected, const element& type, callback<tensor()> returning,
               callback<void(const placed&)> into);

    /// Checks an operation's returning form, and its `_inplace` form on `x`.
    void check_update(const expectation& expected, const placed& x, callback<tensor()> returning,
                      callback<void()> inplace);

    /// Checks that `call` leaves the expected values in `target` and writes nothing else, or refuses and writes
    /// nothing.
    void check_write(const expectation& expected, const placed& target, callback<void()> call);

    /// Checks that `call` returns the expected values, or refuses, and writes nothing.
    void check_result(const expectation& expected, callback<tensor()> call);

    void check_equal(const tensor& got, const tensor& want, match how = match::bits);
    void check_refused(const weft::result<dims>& rule, callback<void()> call);
    void check_that(bool condition, const std::string& otherwise) const;

private:
    bool spoils() { return limits_.hostile && one_in(8); }
    i64 spoiled(i64 value);
    i64 extent();
    placed place(const char* name, const element& type, const dims& shape, const dims& strides);
    void remember_memory() const;
    void check_memory(const char* otherwise) const;
    void call_until_it_can_allocate(callback<void()> call);
    void call_first_on_a_thread(callback<void()> call);

    choices& source_;
    settings limits_;
    tally& outcome_;
    std::vector<placed> tensors_;
    std::string report_;
    bool has_extreme_argument_ = false;
};

using driver = void (*)(trial&);
}  // namespace support
