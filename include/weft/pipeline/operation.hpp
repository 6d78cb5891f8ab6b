// From the description of an operation to its eager call, its _into form and its stage.
//
// A description is a class. Its constructor takes a checker, the shape of each input and the call's other arguments,
// and runs the shape rule. It has:
//
//   shape()                   of the result
//   run(box, to, inputs...)   the kernel, on a box of the result and the parts of the inputs that this needs. An eager
//                             call takes everything, and gives a box without axes.
//
// These are optional:
//
//   result, term              the result's element type; that as which the first input is read, as a `kernel::source`
//   keeps_step                if there, the result may overlap that input element for element
//   input_region(shape, box)  the box rule. With neither this nor `plan`, a pipeline stores the inputs whole.
//   plan(box, to, needs)      as in `stage`
//   bind(box, to, inputs..., memory), can_bind(box, width)   likewise
//   check(checker, indices)   refuses bad values in the last input, before anything is written
//   check_all(checker, inputs...)   what an eager call checks instead
//   settle(stage, values)     takes note of that input, if it is in memory as a run begins, and says whether it has
//   configure(stage)          tells the scheduler about its new stage, and copies what the description pointed to
//   compose(checker, edge)    what a pipeline gets in place of one stage
#pragma once

#include "weft/expr/source.hpp"
#include "weft/pipeline/elementwise.hpp"
#include "weft/pipeline/unread.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Op>
concept reads_terms = requires { typename Op::term; };

template <class Op>
concept checks_values = requires { &Op::check; };

template <class Op>
concept has_own_type = requires { typename Op::result; };

template <class T>
struct described_as
{
    using result = T;
};

/// Runs a description at once. `I` numbers its inputs.
template <class Op, std::size_t... I, class... Arguments>
WEFT_NOINLINE void run_now(destination out, const char* name, std::index_sequence<I...> /*inputs*/,
                           const argument (&given)[sizeof...(I)], const Arguments&... arguments)
{
    checker check{name};
    input inputs[] = {input(check, given[I])...};
    Op op(check, inputs[I].shape()..., arguments...);
    if constexpr (requires { &Op::check_all; }) op.check_all(check, inputs[I].box()...);
    else if constexpr (checks_values<Op>) op.check(check, inputs[sizeof...(I) - 1].box());
    write_apart(out(check, op.shape()), {&inputs[I]...},
                [&](const strided& to) { op.run(region(), to, inputs[I].box()...); });
}

/// The same for one that reads its first input as terms. `I` numbers the others.
template <reads_terms Op, std::size_t... I, class... Arguments>
WEFT_NOINLINE void
run_now(destination out, const char* name, source_argument<typename Op::term> x, std::index_sequence<I...> /*inputs*/,
        [[maybe_unused]] const std::array<argument, sizeof...(I)>& given, const Arguments&... arguments)
{
    checker check{name};
    x.open(check, [&](const kernel::source& terms) {
        [[maybe_unused]] std::array<input, sizeof...(I)> others{input(check, given[I])...};
        const Op op(check, shape_of(terms.boxes[0]), others[I].shape()..., arguments...);
        const strided target = out(check, op.shape());
        const auto write = [&](const strided& to) { op.run(region(), to, terms, others[I].apart_from(to)...); };
        write_apart(target, terms, write, requires { Op::keeps_step; });
    });
}

template <class Op, std::size_t... I>
class described_stage final : public stage
{
public:
    described_stage(const char* op_name, const Op& op, index element_width, std::vector<edge> operands)
        : stage(op_name, op.shape(), element_width, std::move(operands)), op_(op)
    {
        checks_indices = checks_values<Op>;
        has_box_rule = plans || has_region || element_count(shape) == 0;
        if constexpr (requires { op_.configure(*this); }) op_.configure(*this);
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        if constexpr (plans) return op_.plan(box, to, needs);
        needs.call(box, to);
        if constexpr (has_region) (needs.read(I, op_.input_region(inputs[I].shape(), box)), ...);
        else (needs.read(I, region(inputs[I].shape())), ...);
    }

    void run(const region& box, std::span<strided> boxes) const override
    {
        op_.run(box, boxes[0], operand<I>(boxes)...);
    }

    bool can_bind(const region& box) const override
    {
        if constexpr (requires { &Op::can_bind; }) return binds && op_.can_bind(box, width);
        else return binds;
    }

    kernel::bound_kernel bind(const region& box, std::span<strided> boxes, kernel::state_memory memory) const override
    {
        if constexpr (binds) return op_.bind(box, boxes[0], boxes[I + 1]..., memory);
        else return {};
    }

    void check([[maybe_unused]] const strided& indices) const override
    {
        if constexpr (checker running{name}; checks_values<Op>) Op(op_).check(running, indices);
    }

    bool settle([[maybe_unused]] edge& view) const override
    {
        if constexpr (requires { &Op::settle; })
            if (Op op = op_; const std::optional<strided> values = elements_now(inputs.back(), name))
                if (checker running{name}; op.settle(*this, *values))
                    return view.from = added(running, new described_stage(name, op, width, inputs)).from, true;
        return false;
    }

private:
    static constexpr bool plans = requires { &Op::plan; };
    static constexpr bool has_region = requires { &Op::input_region; };
    static constexpr bool binds = requires(const Op& op, const strided& box, kernel::state_memory memory) {
        op.bind(region(), box, (void(I), box)..., memory);
    };

    template <std::size_t Input>
    static decltype(auto) operand(std::span<strided> boxes) noexcept
    {
        if constexpr (Input == 0 && reads_terms<Op>)
            return kernel::source{boxes.subspan(1, 1), nullptr, boxes[1].width};
        else return boxes[Input + 1];
    }

    Op op_;
};

/// A description as a stage, whose results are `width` bytes wide.
template <class Op, class... Edge>
edge stage_of(checker& check, const Op& op, index width, Edge&&... inputs)
{
    std::vector<edge> operands;
    operands.reserve(sizeof...(Edge));
    (operands.push_back(std::forward<Edge>(inputs)), ...);
    return [&]<std::size_t... I>(std::index_sequence<I...> /*inputs*/) {
        return added(check, new described_stage<Op, I...>(check.op(), op, width, std::move(operands)));
    }(std::index_sequence_for<Edge...>{});
}

template <class Op, std::size_t... I, class... Arguments>
WEFT_NOINLINE edge staged(checker& check, index width, std::index_sequence<I...> /*inputs*/,
                          edge (&&inputs)[sizeof...(I)], const Arguments&... arguments)
{
    const Op op(check, inputs[I].shape()..., arguments...);
    check.shape(op.shape(), width);
    if (element_count(op.shape()) == 0 && !checks_values<Op>)
        return empty_edge(check, {inputs[I]...}, op.shape(), width);
    if constexpr (requires { op.compose(check, inputs[I]...); }) return op.compose(check, inputs[I]...);
    else return detail::stage_of(check, op, width, std::move(inputs[I])...);
}

/// A tensor, or indices in any other form. A named range is followed, and a span is read at each run.
template <class Op = void, class X>
edge input_edge(checker& check, X&& x)
{
    using plain = std::remove_cvref_t<X>;
    if constexpr (requires { Op::edge_of_terms(check, x); }) return Op::edge_of_terms(check, x);
    else if constexpr (reads_terms<Op>) return detail::edge_as<typename Op::term>(check, std::forward<X>(x));
    else if constexpr (tensor<X> && scalar<X>) return constant_edge(&x(), width_of<element_of<X>>);
    else if constexpr (tensor<X>) return detail::edge_of(check, std::forward<X>(x));
    else if constexpr (std::integral<plain>) return constant_edge(&x, sizeof x);
    else if constexpr ((std::is_lvalue_reference_v<X> || only_points<plain>) && !is_braced_list<plain>)
        return detail::edge_into(check, x, std::data(x), detail::plain_layout(check, x), nullptr);
    else
    {
        using entry = std::remove_cvref_t<decltype(*std::data(x))>;
        const auto kept = std::make_shared<const std::vector<entry>>(std::begin(x), std::end(x));
        return leaf_edge("tensor", kept->data(), width_of<entry>, {kept->size()}, {kept->size() > 1 ? 1 : 0}, kept);
    }
}

/// An operand that goes with an `X`: a tensor of its element type, or a single value.
template <class X, class Operand>
decltype(auto) tensor_like([[maybe_unused]] const char* op, Operand&& operand)
{
    using T = element_of<X>;
    if constexpr (tensor<Operand>)
    {
        require_same_elements<X, Operand>();
        return std::forward<Operand>(operand);
    }
    else return xt::xscalar<T>(detail::single_value<T>(op, operand));
}

/// In place of a destination: the call returns an array, or a pipeline if an input is one.
inline constexpr struct no_destination
{
} to_result;

/// The operation `Op` on these inputs, as a function of its other arguments. Call that at once.
template <class Op, class Out, class X, class... Others>
auto apply(const char* name, [[maybe_unused]] Out&& out, X&& x, Others&&... others)
{
    return [&, name](const auto&... arguments) {
        using own = std::conditional_t<has_own_type<Op>, Op, described_as<element_of<X>>>::result;
        constexpr std::make_index_sequence<1 + sizeof...(Others)> each;
        if constexpr (tensor<Out> && !has_own_type<Op>) require_same_elements<Out, X>();
        if constexpr (any_piped<X, Others...>)
        {
            checker check{name};
            edge result = detail::staged<Op>(check, width_of<own>, each,
                                             {detail::input_edge<Op>(check, std::forward<X>(x)),
                                              detail::input_edge(check, std::forward<Others>(others))...},
                                             arguments...);
            if constexpr (tensor<Out>) run_pipeline(check, detail::into<Out>(out)(check, result.shape()), result);
            else return pipeline_from<own, X, Others...>(std::move(result));
        }
        else
        {
            const auto run = [&](destination to) {
                if constexpr (reads_terms<Op>)
                    detail::run_now<Op>(to, name, x, std::index_sequence_for<Others...>{}, {argument(others)...},
                                        arguments...);
                else detail::run_now<Op>(to, name, each, {argument(x), argument(others)...}, arguments...);
            };
            if constexpr (tensor<Out>) run(detail::into<Out>(out));
            else return detail::returned<own>(run);
        }
    };
}
}  // namespace weft::detail::inline WEFT_ISA
