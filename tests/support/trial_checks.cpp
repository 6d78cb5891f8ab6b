// How a trial judges what weft did.
#include <algorithm>
#include <cmath>
#include <functional>
#include <future>
#include <new>
#include <string_view>

#include <weft/kernel/box/scratch.hpp>

#include "support/allocations.hpp"
#include "support/exceptions.hpp"
#include "support/stack.hpp"
#include "support/trial.hpp"

namespace support
{
namespace
{
bool is_finite(const tensor& x)
{
    for (i64 i = 0; x.type->load != nullptr && i < x.count(); ++i)
        if (!std::isfinite(std::abs(x.type->load(x.at(i))))) return false;
    return true;
}
}  // namespace

void trial::check_that(bool condition, const std::string& otherwise) const
{
    if (!condition) throw mismatch(otherwise + report_);
}

void trial::check_equal(const tensor& got, const tensor& want, match how)
{
    const std::string fault = difference(got, want, how);
    check_that(fault.empty(), fault);
    const std::string_view bits(reinterpret_cast<const char*>(got.bytes.data()), got.bytes.size());
    outcome_.digest = outcome_.digest * 31 + std::hash<std::string_view>{}(bits);
    ++outcome_.matched;
}

void trial::remember_memory() const
{
    for (const placed& x : tensors_) x.block->remember();
}

void trial::check_memory(const char* otherwise) const
{
    for (const placed& x : tensors_) check_that(x.block->is_as_remembered(), otherwise);
}

expectation trial::expect(callback<tensor()> reference, const weft::result<dims>& rule, match how)
{
    expectation expected{.want = std::nullopt, .rule = rule, .how = how};
    // References count in 128 bits, so they get past some spans and sums that are too large for weft.
    if (!rule && rule.error().kind() == weft::error_kind::too_large && has_extreme_argument_) return expected;
    try
    {
        expected.want = reference();
        if (!rule) check_that(false, "the shape rule refuses a valid call: " + rule.error().message());
        check_that(*rule == expected.want->shape,
                   "the shape rule gives " + to_string(*rule) + " for " + to_string(expected.want->shape));
    }
    catch (const refused& verdict)
    {
        check_that(verdict.by_data || !rule, "the shape rule accepts an invalid call");
    }
    catch (const too_big&)
    {
        expected.too_big = rule.has_value();
    }
    return expected;
}

void trial::check_refused(const weft::result<dims>& rule, callback<void()> call)
{
    remember_memory();
    try
    {
        call();
    }
    catch (const weft::error& refusal)
    {
        const std::string message = refusal.what();
        check_that(message.starts_with("weft::" + std::string(refusal.op()) + ": ")
                       && message.find("{}") == std::string::npos,
                   "a malformed message: " + message);
        if (!rule && rule.error().kind() != weft::error_kind::too_large
            && refusal.kind() != weft::error_kind::too_large)
            check_that(refusal.kind() == rule.error().kind(),
                       "\"" + message + "\" but the shape rule says \"" + rule.error().message() + '"');
        check_memory("a refused call wrote something");
        ++outcome_.refused;
        return;
    }
    check_that(false, "an invalid call was accepted");
}

void trial::call_until_it_can_allocate(callback<void()> call)
{
    for (std::size_t allowed = limits_.failing_allocations ? 0 : allocation_watch::unlimited;; ++allowed)
    {
        const auto watched = [&] {
            const allocation_watch watch(allowed);
            call();
        };
        try
        {
            if (limits_.failing_allocations)
            {
                const weft::kernel::lent_memory none(nullptr, 0);  // so that all working memory is allocated
                watched();
            }
            else if (!limits_.watching_stack) watched();
            else outcome_.deepest_stack = std::max(outcome_.deepest_stack, stack_used_by(watched));
            return;
        }
        catch (const std::bad_alloc&)
        {
            check_that(limits_.failing_allocations, "a small call ran out of memory");
            check_memory("a call that ran out of memory wrote something");
            ++outcome_.failed_allocations;
        }
        catch (const weft::error& refusal)
        {
            check_that(false, std::string("a valid call was refused: ") + refusal.what());
        }
    }
}

void trial::call_first_on_a_thread(callback<void()> call)
{
    const std::size_t bytes = std::async(std::launch::async, [&] { return bytes_allocated_by(call); }).get();
    const auto is_small = [](const placed& x) {
        return x.rank() <= 6 && count_of(x.shape) * to_i64(x.type->width) <= 4096;
    };
    if (!std::ranges::all_of(tensors_, is_small)) return;
    check_that(bytes == 0, "a small call allocated " + std::to_string(bytes) + " bytes");
    ++outcome_.first_calls;
}

void trial::check_result(const expectation& expected, callback<tensor()> call)
{
    if (expected.too_big) return;
    if (!expected.want) return check_refused(expected.rule, [&] { call(); });
    remember_memory();
    std::optional<tensor> got;
    call_until_it_can_allocate([&] { got = call(); });
    if (got) check_equal(*got, *expected.want, expected.how);
    check_memory("a returning form wrote to an input");
}

void trial::check_write(const expectation& expected, const placed& target, callback<void()> call)
{
    if (expected.too_big) return;
    if (!expected.want) return check_refused(expected.rule, call);
    const tensor before = target.read();
    remember_memory();
    if (limits_.first_calls) call_first_on_a_thread(call);
    else if (limits_.finite && is_finite(*expected.want))
        check_that(!raises_exception(call), "a floating-point exception was raised");
    else call_until_it_can_allocate(call);
    check_equal(target.read(), *expected.want, expected.how);
    target.write(before);
    check_memory("a call wrote outside its destination");
}

void trial::check(const expectation& expected, const element& type, callback<tensor()> returning,
                  callback<void(const placed&)> into)
{
    // Both forms run the same kernels, so large tensors take turns.
    if (limits_.large && one_in(3)) return check_result(expected, returning);
    if (!limits_.large) check_result(expected, returning);

    const bool fits =
        expected.rule && count_of(*expected.rule) <= most_elements && is_countable(*expected.rule) && !expected.too_big;
    dims shape = fits ? *expected.rule : dims{2};
    const bool wrong = expected.too_big || (expected.want && spoils());
    if (wrong && count_of(shape) > 0 && !shape.empty() && one_in(2)) --shape[below(shape.size())];
    else if (wrong) shape.push_back(1);
    const placed out = destination(type, shape);
    const auto call = [&] { into(out); };
    if (wrong) check_refused(expected.rule, call);
    else check_write(expected, out, call);
}

void trial::check_update(const expectation& expected, const placed& x, callback<tensor()> returning,
                         callback<void()> inplace)
{
    if (!limits_.large || one_in(3)) check_result(expected, returning);
    check_write(expected, x, inplace);
}
}  // namespace support
