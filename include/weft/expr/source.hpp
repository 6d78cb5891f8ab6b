// The input of a reduction, which reads an element-wise expression a tile at a time instead of storing it.
#pragma once

#include "weft/expr/assign.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Any tensor, borrowed, with its type hidden. Its elements are read as `T`, which need not be their own type.
template <class T>
class source_argument
{
public:
    using user = function_ref<void(const kernel::source&)>;

    template <tensor X>
    source_argument(const X& x) noexcept : object_(std::addressof(x)), open_(open_as<X>)
    {
    }

    explicit source_argument(const strided& box) noexcept : object_(&box), open_(open_box) {}

    /// Calls `use(source)`. The source has at least one box.
    void open(checker& check, user use) const { open_(check, object_, use); }

private:
    static void open_box(checker& /*check*/, const void* object, user use)
    {
        strided box = *static_cast<const strided*>(object);
        use({{&box, 1}, nullptr, width_of<T>});
    }

    template <class X>
    static void open_as(checker& check, const void* object, user use)
    {
        const X& x = *static_cast<const X*>(object);
        if constexpr (node<X, 1>::leaves > 0 && (function_node<X> || !std::same_as<element_of<X>, T>))
            detail::with_program<T>(x, [&](const row_program& program) {
                const dims shape = detail::shape_of(check, x);
                const program_boxes boxes(check, program, shape);
                if constexpr (sizeof(T) % 4 != 0)  // the kernels make their buffers in the image of the first box
                    boxes.all()[1].narrow_kernels = kernel::narrow_kernels_for<T>();
                use({boxes.all().subspan(1), &program.function, width_of<T>});
            });
        else if constexpr (std::same_as<element_of<X>, T>)
        {
            const input stored(check, x);
            open_box(check, &stored.box(), use);
        }
        else
        {
            const T value = detail::converted<T>(x());
            const strided box(&value, width_of<T>);
            open_box(check, &box, use);
        }
    }

    const void* object_;
    void (*open_)(checker&, const void*, user);
};

/// As for inputs, but an overlap always buffers the result, which is seldom the larger side. A kernel that `keeps_step`
/// may write each element where it has just read it.
WEFT_NOINLINE inline void write_apart(const strided& target, const kernel::source& input,
                                      function_ref<void(const strided&)> write, bool keeps_step = false)
{
    if (target.count() == 0) return;
    for (const strided& box : input.boxes)
        if (kernel::may_overlap(target, box)
            && !(keeps_step && kernel::order_between(target, box) == kernel::safe_order::any))
            return write_buffered(target, write, false);
    write(target);
}
}  // namespace weft::detail::inline WEFT_ISA
