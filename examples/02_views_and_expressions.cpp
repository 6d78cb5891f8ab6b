// Tutorial 2: views and expressions. What copies nothing, what writes, what owns, and what is refused.
#include <iostream>
#include <optional>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/io/xio.hpp>

#include "support/check.hpp"

namespace
{
using Floats = xt::xarray<float>;

// Every view has the same type, so an ordinary function can take any of them. Containers convert by themselves.
float total(const weft::view<const float>& x) { return xt::sum(x)(); }

void views_are_descriptors()
{
    Floats a{{1, 2, 3}, {4, 5, 6}};

    // A chain of views folds into one pointer, shape and list of strides. No element has moved yet.
    const auto turned = weft::reverse(weft::transpose(a), {1});
    std::cout << "a, turned clockwise:\n" << turned << '\n';
    check(turned.origin() == &a(1, 0) && turned.strides() == weft::dims{1, -3}, "a chain of views is one descriptor");

    a(1, 0) = 40;
    check(turned(0, 0) == 40, "a view sees later changes");

    // Assigning to a container is what copies.
    const Floats copy = turned;
    check(copy == Floats{{40, 1}, {5, 2}, {6, 3}}, "a container gets its own elements");
    check(total(a) == 57 && total(weft::select(a, 1, -1)) == 9, "one function takes containers and views");
}

void views_are_expressions()
{
    const Floats a{{1, 2}, {3, 4}};

    // xtensor's operators, functions and broadcasting all apply, and the whole right-hand side takes one pass.
    const Floats symmetric = (a + weft::transpose(a)) * 0.5F;
    check(symmetric == Floats{{1, 2.5}, {2.5, 4}}, "arithmetic over views");

    const Floats from_first_row = xt::abs(weft::select(a, 0, 0) - a);
    check(from_first_row == Floats{{0, 0}, {2, 2}}, "a row broadcasts over a matrix");
}

void views_can_be_written()
{
    Floats x{1, 2, 3, 4, 5, 6};

    // slice_axis follows Python: this is x[::2] *= 10. The operators work on a view that has just been made.
    weft::slice_axis(x, 0, std::nullopt, std::nullopt, 2) *= 10.0F;
    check(x == Floats{10, 2, 30, 4, 50, 6}, "a strided update in place");

    // A view with a name is written with weft::assign; `tail = other` would make it look elsewhere, like std::span.
    // Source and destination may overlap: the result is as if the source had been read first.
    const auto tail = weft::slice(x, {1}, {6});
    weft::assign(tail, weft::slice(x, {0}, {5}));
    check(x == Floats{10, 10, 2, 30, 4, 50}, "x[1:] = x[:-1] shifts");
}

void views_keep_temporaries_alive()
{
    // A view of a named container borrows it. A view of a temporary shares its ownership.
    const auto backwards = weft::flip(Floats{1, 2, 3});
    check(backwards == Floats{3, 2, 1}, "a view of a temporary outlives the statement");
}

void mistakes_are_refused()
{
    const Floats a{{1, 2, 3}, {4, 5, 6}};

    // Arguments are checked in release builds too, before anything is written.
    std::optional<weft::error_kind> kind;
    try
    {
        std::cout << weft::reshape(a, {4, -1});
    }
    catch (const weft::error& error)
    {
        std::cout << error.what() << '\n';
        kind = error.kind();
    }
    check(kind == weft::error_kind::shape_mismatch, "six elements do not make four rows");

    // weft::infer gives the same verdicts from shapes alone, without exceptions, even while compiling.
    static_assert(weft::infer::reshape({2, 3}, {3, -1}).value() == weft::dims{3, 2});
    static_assert(!weft::infer::reshape({2, 3}, {4, -1}).has_value());
}
}  // namespace

int main()
{
    views_are_descriptors();
    views_are_expressions();
    views_can_be_written();
    views_keep_temporaries_alive();
    mistakes_are_refused();
}
