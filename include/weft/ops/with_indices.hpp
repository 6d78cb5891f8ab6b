// Operations with two results of one shape: values, and their indices. A description has `run(box, values, indices,
// x)`.
#pragma once

#include "weft/pipeline/operation.hpp"

namespace weft
{
/// What `max_pool_with_indices`, `top_k` and `bottom_k` return for a pipeline.
template <class T, class Borrows = void>
struct indexed_pipelines
{
    pipeline<T, Borrows> values;
    pipeline<std::int64_t, Borrows> indices;
};
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
/// `x` is an `argument` or a `source_argument`.
template <class Op, class X, class... Arguments>
WEFT_NOINLINE void run_with_indices(destination values_out, destination indices_out, const char* name, const X& x,
                                    const Arguments&... arguments)
{
    checker check{name};
    const auto write = [&](const kernel::source& terms, const auto& from) {
        const Op op(check, shape_of(terms.boxes[0]), arguments...);
        check.shape(op.shape(), width_of<index>);
        const strided values = values_out(check, op.shape());
        const strided indices = indices_out(check, op.shape());
        if (values.count() > 0 && kernel::share_memory(values, indices))
            check.fail(invalid_argument, "the two destinations, of shape {}, overlap", {op.shape()});
        write_apart(values, terms, [&](const strided& to_values) {
            write_apart(indices, terms, [&](const strided& to) { op.run(region(), to_values, to, from); });
        });
    };
    if constexpr (reads_terms<Op>) x.open(check, [&](const kernel::source& terms) { write(terms, terms); });
    else
    {
        const input stored(check, x);
        auto& box = const_cast<strided&>(stored.box());  // it is only read, and a copy would take much of the stack
        write({{&box, 1}, nullptr, box.width}, box);
    }
}

template <class Op, class X>
using erased_input = std::conditional_t<reads_terms<Op>, source_argument<element_of<X>>, argument>;

/// Some bytes of each element.
inline strided field_of(const strided& records, index offset, index bytes) noexcept
{
    strided field = records;
    field.origin += offset;
    field.width = bytes;
    return field;
}

/// In a pipeline, one stage makes records of an index and a value, and two others read a field each.
template <class Op>
struct making_records : Op
{
    using Op::Op;

    template <class Input>
    void run(const region& box, const strided& to, const Input& x) const
    {
        Op::run(box, field_of(to, width_of<index>, x.width), field_of(to, 0, width_of<index>), x);
    }
};

struct reading_field
{
    dims extents;
    index offset;

    const dims& shape() const noexcept { return extents; }
    static region input_region(const dims& /*x*/, const region& box) noexcept { return box; }
    void run(const region& /*box*/, const strided& to, const strided& from) const
    {
        kernel::copy(to, field_of(from, offset, to.width));
    }
};

/// Returns a `Pair` of arrays, or pipelines.
template <class Op, class Pair, class X, class... Arguments>
auto apply_with_indices(const char* name, const X& x, const Arguments&... arguments)
{
    using T = element_of<X>;
    if constexpr (piped<X>)
    {
        checker check{name};
        const edge both = detail::staged<making_records<Op>>(check, 2 * width_of<index>, std::index_sequence<0>{},
                                                             {detail::edge_of(check, x)}, arguments...);
        checker values{"values"};
        checker indices{"indices"};
        return indexed_pipelines<T, borrows_mark<X>>{
            pipeline_from<T, X>(stage_of(values, reading_field{both.shape(), width_of<index>}, width_of<T>, both)),
            pipeline_from<index, X>(stage_of(indices, reading_field{both.shape(), 0}, width_of<index>, both))};
    }
    else
    {
        std::optional<xt::xarray<T>> values;
        std::optional<decltype(Pair::indices)> indices;
        detail::run_with_indices<Op>(detail::fresh(values), detail::fresh(indices), name, erased_input<Op, X>(x),
                                     arguments...);
        return Pair{std::move(*values), std::move(*indices)};
    }
}

template <class Op, class Values, class Indices, class X, class... Arguments>
void write_with_indices(const char* name, Values&& values, Indices&& indices, const X& x, const Arguments&... arguments)
{
    require_same_elements<Values, X>();
    static_assert(std::signed_integral<element_of<Indices>> && sizeof(element_of<Indices>) == 8,
                  "weft: the indices of a pool, top_k and bottom_k are std::int64_t");
    detail::run_with_indices<Op>(detail::into<Values>(values), detail::into<Indices>(indices), name,
                                 erased_input<Op, X>(x), arguments...);
}
}  // namespace weft::detail::inline WEFT_ISA
