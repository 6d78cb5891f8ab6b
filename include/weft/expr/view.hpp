// weft::view<T>: a pointer, a shape and strides, and a full xtensor expression.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>

#include "weft/core/compiler.hpp"
#include "weft/expr/iterable.hpp"
#include "weft/expr/viewed.hpp"
#include "weft/expr/xtensor_hooks.hpp"
#include "weft/expr/xtensor_shape.hpp"
#include "weft/infer/layout.hpp"

namespace weft
{
namespace detail::inline WEFT_ISA
{
// Defined in as_view.hpp.
template <class X>
auto view_of(X&& x, const char* op = "as_view");
}  // namespace detail::inline WEFT_ISA

/// A strided window on elements that live elsewhere. Like `std::span`, it is cheap to copy, and its own constness says
/// nothing of the elements': a read-only view is a `view<const T>`.
template <class T>
class view : public xt::xview_semantic<view<T>>,
             public xt::xaccessible<view<T>>,
             public detail::bases::iterable<T>,
             public detail::bases::hooked
{
    static_assert(std::is_trivially_copyable_v<T>, "weft: elements must be trivially copyable");
    friend class detail::bases::iterable<T>;
    friend struct detail::view_access;

public:
    using value_type = std::remove_const_t<T>;
    using reference = T&;
    using const_reference = const T&;
    using pointer = T*;
    using const_pointer = const T*;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using shape_type = xt::xiterable_inner_types<view>::inner_shape_type;
    using inner_shape_type = shape_type;
    using strides_type = xt::get_strides_t<shape_type>;
    using inner_strides_type = strides_type;
    using backstrides_type = strides_type;
    using inner_backstrides_type = strides_type;
    using stepper = xt::xiterable_inner_types<view>::stepper;
    using const_stepper = xt::xiterable_inner_types<view>::const_stepper;
    using temporary_type = xt::xarray<value_type>;
    using expression_tag = xt::xtensor_expression_tag;
    using bool_load_type = xt::bool_load_type<value_type>;

    static constexpr xt::layout_type static_layout = xt::layout_type::dynamic;
    static constexpr bool contiguous_layout = false;

    /// An empty view, of shape [0].
    WEFT_PER_ISA view() : view(nullptr, detail::layout{{0}, {0}}, nullptr) {}

    /// Views a container, adaptor or other view in place. It shares ownership of a temporary, and of the elements of an
    /// expression, which it evaluates.
    template <detail::viewable_as<T> X, class Isa = detail::this_isa>
        requires(!std::same_as<std::remove_cvref_t<X>, view> && !detail::named_container<X>)
    view(X&& x) : view(detail::view_of(std::forward<X>(x)), from_view{})
    {
    }

    template <detail::viewable_as<T> X, class Isa = detail::this_isa>
        requires detail::named_container<X>
    view(X&& x WEFT_LIFETIMEBOUND) : view(detail::view_of(x), from_view{})
    {
    }

    /// For weft's own use: `place` has been checked. Programs call `weft::wrap`.
    template <class Layout>
        requires std::same_as<std::remove_cvref_t<Layout>, detail::layout>
    WEFT_PER_ISA view(T* base, Layout&& place, std::shared_ptr<const void> owner)
        : origin_(base), layout_(std::forward<Layout>(place)), owner_(std::move(owner))
    {
        settle();
    }

    /// The same with the layout that `lay_out()` returns, which is then not copied, and with an owner or none.
    template <class LayOut, class... Owner>
        requires std::is_invocable_r_v<detail::layout, const LayOut&>
    WEFT_PER_ISA view(T* base, const LayOut& lay_out, const Owner&... owner)
        : origin_(base), layout_(lay_out()), owner_(owner...)
    {
        settle();
    }

    // These are flattened so that they emit no function of xtensor's, which all instruction sets would share.
    WEFT_PER_ISA WEFT_NOINLINE WEFT_FLATTEN view(const view& other)
        : origin_(other.origin_), layout_(other.layout_), shape_(layout_.shape), owner_(other.owner_),
          size_(other.size_), last_strides_(other.last_strides_)
    {
    }

    WEFT_PER_ISA WEFT_NOINLINE ~view() = default;

    /// Leaves `other` empty.
    WEFT_PER_ISA WEFT_NOINLINE WEFT_FLATTEN view(view&& other) noexcept
        : origin_(std::exchange(other.origin_, nullptr)), layout_(std::move(other.layout_)), shape_(layout_.shape),
          owner_(std::move(other.owner_)), size_(std::exchange(other.size_, 0)), last_strides_(other.last_strides_)
    {
        other.layout_.add_axis(0, 0);
        other.shape_.set_empty();
        other.last_strides_ = {};
    }

    /// `named = other` rebinds, and writes nothing.
    WEFT_PER_ISA WEFT_NOINLINE WEFT_FLATTEN view& operator=(view other) & noexcept
    {
        origin_ = other.origin_;
        layout_ = std::move(other.layout_);
        shape_.set(layout_.shape);
        owner_.swap(other.owner_);
        size_ = other.size_;
        last_strides_ = other.last_strides_;
        return *this;
    }

    /// It would be unclear whether this writes or rebinds. Compilers quote the line, so the advice stays on it.
    template <class Source>
        requires(!detail::weft_view<Source>)
    view& operator=(const Source&) & = delete;  // write with weft::assign, or rebind to weft::as_view(x)

    /// `weft::slice(a, ...) = source` writes.
    template <class Source, class Isa = detail::this_isa>
    view&& operator=(const Source& source) &&
    {
        detail::require_lasting<view>("assign", *this);
        detail::assign_in_shape(*this, source);
        return std::move(*this);
    }

#define WEFT_COMPOUND_ASSIGNMENT(op)                                                                                   \
    template <class Source, class Isa = detail::this_isa>                                                              \
    const view& operator op##=(const Source & source) const&                                                           \
    {                                                                                                                  \
        detail::refuse_write_in_job("assign");                                                                         \
        detail::assign_in_shape(*this, *this op source);                                                               \
        return *this;                                                                                                  \
    }                                                                                                                  \
    template <class Source, class Isa = detail::this_isa>                                                              \
    const view& operator op##=(const Source & source) const&&                                                          \
    {                                                                                                                  \
        detail::require_lasting<view>("assign", *this);                                                                \
        return *this op## = source;                                                                                    \
    }
    WEFT_COMPOUND_ASSIGNMENT(+)
    WEFT_COMPOUND_ASSIGNMENT(-)
    WEFT_COMPOUND_ASSIGNMENT(*)
    WEFT_COMPOUND_ASSIGNMENT(/)
    WEFT_COMPOUND_ASSIGNMENT(%)
    WEFT_COMPOUND_ASSIGNMENT(&)
    WEFT_COMPOUND_ASSIGNMENT(|)
    WEFT_COMPOUND_ASSIGNMENT(^)
#undef WEFT_COMPOUND_ASSIGNMENT

    /// Writes `value` to every element.
    template <class Value = value_type, class Isa = detail::this_isa>
    void fill(const Value& value) const&
    {
        detail::refuse_write_in_job("assign");
        detail::assign_in_shape(*this, value);
    }

    template <class Value = value_type, class Isa = detail::this_isa>
    void fill(const Value& value) const&&
    {
        detail::require_lasting<view>("assign", *this);
        fill(value);
    }

    /// The element at index 0 of every axis. With negative strides, others lie before it.
    T* origin() const noexcept { return origin_; }

    const dims& extents() const noexcept WEFT_LIFETIMEBOUND { return layout_.shape; }

    /// In elements. They are 0 on axes of extent 1, and on all axes of an empty view.
    const dims& strides() const noexcept WEFT_LIFETIMEBOUND { return layout_.strides; }

    /// What keeps the elements alive, or null if the caller does.
    const std::shared_ptr<const void>& owner() const noexcept WEFT_LIFETIMEBOUND { return owner_; }

    WEFT_PER_ISA const shape_type& shape() const noexcept WEFT_LIFETIMEBOUND { return shape_.get(layout_.shape); }
    size_type dimension() const noexcept { return layout_.rank(); }
    size_type size() const noexcept { return static_cast<size_type>(size_); }

    size_type shape(size_type axis) const { return extent(detail::integer(axis)); }

    /// A negative axis counts from the end.
    template <std::signed_integral Axis>
    size_type shape(Axis axis) const
    {
        return extent(detail::integer(axis));
    }

    /// Whether the elements lie in row-major order from `origin()` on, without gaps.
    WEFT_PER_ISA bool is_dense() const noexcept
    {
        detail::index step = 1;
        for (size_type axis = dimension(); size_ > 0 && axis-- > 0; step *= extents()[axis])
            if (extents()[axis] > 1 && strides()[axis] != step) return false;
        return true;
    }

    /// The elements of a dense view. Any other is refused.
    WEFT_PER_ISA std::span<T> span() const&
    {
        if (!is_dense())
            detail::refuse(error_kind::invalid_argument, "span", "shape {} with strides {} is not dense and row-major",
                           {extents(), strides()});
        return {origin_, size()};
    }

    WEFT_PER_ISA std::span<T> span() const&&
    {
        if (owner_.use_count() == 1 && size_ > 0)
            detail::refuse(
                error_kind::invalid_argument, "span",
                "this temporary view alone owns its elements, so the span would dangle; name the view first");
        return span();
    }

    /// Unchecked, as in xtensor: indices belong to the last axes. `at` checks them.
    template <std::integral... Index>
    T& operator()(Index... indices) const noexcept
    {
        const std::array<detail::index, sizeof...(Index)> list{static_cast<detail::index>(indices)...};
        if constexpr (sizeof...(Index) > quick_rank) return element(list.begin(), list.end());
        else
            return [&]<size_type... I>(std::index_sequence<I...>) -> T& {
                return origin_[(0 + ... + (list[I] * last_strides_[sizeof...(I) - 1 - I]))];
            }(std::index_sequence_for<Index...>{});
    }

    template <std::integral... Index>
    T& unchecked(Index... indices) const noexcept
    {
        return (*this)(indices...);
    }

    template <class Iterator>
    WEFT_PER_ISA T& element(Iterator first, Iterator last) const noexcept
    {
        detail::index offset = 0;
        for (size_type axis = dimension(); axis > 0 && last != first;)
            offset += static_cast<detail::index>(*--last) * strides()[--axis];
        return origin_[offset];
    }

    // The rest is what xtensor asks of an expression.

    /// The layout of the array that the view would be copied to, whatever its strides: xt::sort takes them to agree.
    xt::layout_type layout() const noexcept { return detail::bases::array_order; }

    /// Element `i` of that array's storage.
    WEFT_PER_ISA T& flat(size_type i) const noexcept
    {
        return origin_[detail::offset_at(layout_, layout(), static_cast<detail::index>(i))];
    }

    T& data_element(size_type i) const noexcept { return flat(i); }
    bool is_contiguous() const noexcept { return false; }

    template <class Strides>
    bool has_linear_assign(const Strides& /*strides*/) const noexcept
    {
        return false;
    }

    template <class Shape>
    bool broadcast_shape(Shape& wider, bool /*reuse_cache*/ = false) const
    {
        return xt::broadcast_shape(shape(), wider);
    }

    template <class Shape>
    stepper stepper_begin(const Shape& wider) noexcept
    {
        return {*this, wider.size()};
    }

    template <class Shape>
    const_stepper stepper_begin(const Shape& wider) const noexcept
    {
        return {*this, wider.size()};
    }

    template <class Shape>
    stepper stepper_end(const Shape& wider, xt::layout_type traversal) noexcept
    {
        return at_end(stepper_begin(wider), traversal);
    }

    template <class Shape>
    const_stepper stepper_end(const Shape& wider, xt::layout_type traversal) const noexcept
    {
        return at_end(stepper_begin(wider), traversal);
    }

    template <class Target, class Isa = detail::this_isa>
    void assign_to(xt::xexpression<Target>& target) const
    {
        detail::assign_to_container(target.derived_cast(), *this);
    }

    template <class Source, class Isa = detail::this_isa>
    view& assign_xexpression(const xt::xexpression<Source>& source)
    {
        detail::assign_in_shape(*this, source.derived_cast());
        return *this;
    }

    template <class Source, class Isa = detail::this_isa>
    view& computed_assign(const xt::xexpression<Source>& source)
    {
        return assign_xexpression(source);
    }

    template <class Value, class F, class Isa = detail::this_isa>
    view& scalar_computed_assign(const Value& value, F f)
    {
        return assign_xexpression(
            xt::make_lambda_xfunction([=](const value_type& old) { return f(old, value); }, *this));
    }

private:
    static constexpr size_type quick_rank = 6;

    struct from_view
    {
    };

    template <class U>
    WEFT_PER_ISA view(const view<U>& other, from_view /*tag*/)
        : view(other.origin(), detail::layout{other.extents(), other.strides()}, other.owner())
    {
    }

    WEFT_PER_ISA size_type extent(detail::index axis) const
    {
        const size_type rank = dimension();
        const size_type from_start = static_cast<size_type>(axis) + (axis < 0 ? rank : 0);
        if (from_start >= rank) detail::refuse_axis(axis, rank);
        return static_cast<size_type>(layout_.shape[from_start]);
    }

    /// Works out the other members from a new origin and layout.
    WEFT_PER_ISA WEFT_NOINLINE void settle() noexcept
    {
        const detail::index count = size_ = detail::element_count(layout_.shape);
        const detail::index* const extents = layout_.shape.data();
        detail::index* const steps = layout_.strides.data();
        for (size_type axis = 0, from_end = layout_.rank(); from_end-- > 0; ++axis)
        {
            if (count == 0 || extents[axis] == 1) steps[axis] = 0;
            if (from_end < quick_rank) last_strides_[from_end] = steps[axis];
        }
        if (count > 0) origin_ += layout_.offset;
        layout_.offset = 0;
        shape_.set(layout_.shape);
    }

    template <class Stepper>
    static Stepper at_end(Stepper cursor, xt::layout_type traversal) noexcept
    {
        cursor.to_end(traversal);
        return cursor;
    }

    T* origin_;
    detail::layout layout_;
    detail::xtensor_shape shape_;
    std::shared_ptr<const void> owner_;

    // Kept so that `end()` and `v(i, j)` need no loop or test in a caller's inner loop.
    detail::index size_ = 0;
    std::array<detail::index, quick_rank> last_strides_{};  // the last axis first, and 0 past the first axis
};
}  // namespace weft
