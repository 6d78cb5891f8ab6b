// A write reaches the place that the program named, or is refused, or does not compile.
#include <xtensor/views/xview.hpp>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("writes");

TEST_CASE("a view that may be a copy is read-only, and a reshape of a row-major container is writable")
{
    using read_only = weft::view<const float>;
    xt::xarray<float, xt::layout_type::row_major> rows{{1, 2}, {3, 4}};
    xt::xarray<float, xt::layout_type::column_major> columns = rows;
    const weft::view<float> v = rows;
    static_assert(std::same_as<decltype(weft::flatten(v)), read_only>);
    static_assert(std::same_as<decltype(weft::reshape(v, {4})), read_only>);
    static_assert(std::same_as<decltype(weft::flatten(columns)), read_only>);
    static_assert(std::same_as<decltype(weft::reshape(rows, {4}, weft::order::column_major)), read_only>);
    static_assert(std::same_as<decltype(weft::flatten(xt::view(rows, xt::all(), xt::range(0, 1)))), read_only>);
    static_assert(std::same_as<decltype(weft::transpose(rows + rows)), read_only>);

    weft::flatten(rows)(0) = 5;
    weft::reshape(rows, {4, 1})(1, 0) = 6;
    weft::reshape_view(v, {4})(2) = 7;
    CHECK(text_of(v) == "[2, 2] 5 6 7 4");
}

TEST_CASE("assigning to a piece of a temporary list writes")
{
    const auto x = writable_with<float>({4, 1});
    weft::unstack(x, 0)[0] = writable_with<float>({1}, {1});
    weft::unstack(x, 0).at(1) = writable_with<float>({1}, {2});
    weft::split(x, {2, 1, 1}, 0).back() = writable_with<float>({1, 1}, {4});
    CHECK(text_of(x) == "[4, 1] 1 2 0 4");
    weft::split(x, 2, 0).front() = weft::split(x, 2, 0)[1];
    CHECK(text_of(x) == "[4, 1] 0 4 0 4");

    std::vector<weft::view<float>> named = weft::unstack(x, 0);
    named[0] = named[1];
    CHECK(named[0].origin() == x.origin() + 1);
}

TEST_CASE("by default a window that is not wholly inside is refused, with the argument for StableHLO's behaviour")
{
    const auto x = writable_counting({3});
    const auto update = floats({1}, {9});
    const auto past = positions({1}, {3});
    const weft::scatter_dims numbers{
        .inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}, .index_vector_dim = 1};
    for (const std::string& refusal :
         {WEFT_REFUSAL(weft::dynamic_update_slice_inplace(x, update, past)),
          WEFT_REFUSAL(weft::dynamic_update_slice(x, update, past)),
          WEFT_REFUSAL(weft::assign(x, weft::dynamic_update_slice(weft::lazy(x), update, past)))})
        CHECK(refusal.ends_with("; pass weft::bounds::clamp to move it inside, as StableHLO does"));
    for (const std::string& refusal :
         {WEFT_REFUSAL(weft::scatter_inplace(x, past, update, numbers)),
          WEFT_REFUSAL(weft::scatter(x, past, update, numbers, weft::combine::add)),
          WEFT_REFUSAL(weft::assign(x, weft::scatter(weft::lazy(x), past, update, numbers)))})
        CHECK(refusal.find("; pass weft::bounds::drop to skip such a window") != std::string::npos);
    CHECK(text_of(x) == "[3] 1 2 3");
}

TEST_CASE("max_unpool without a shape takes the indices of a pool of the default shape, and refuses others")
{
    for (const i64 storage_order : {0, 1})
    {
        const weft::pool_options options{.kernel_shape = {2, 3},
                                         .strides = {2, 2},
                                         .pads = {1, 0, 0, 1},
                                         .dilations = {2, 1},
                                         .storage_order = storage_order};
        const dims shape = weft::infer::pool_input_shape({2, 2, 3, 70}, options).value();
        const auto [values, indices] = weft::max_pool_with_indices(counting(shape), options);
        CHECK(weft::max_unpool(values, indices, options) == weft::max_unpool(values, indices, options, shape));

        const auto wider = weft::max_pool_with_indices(counting({2, 2, shape[2] + 1, shape[3] + 1}), options);
        CHECK(WEFT_REFUSAL(weft::max_unpool(wider.values, wider.indices, options)).ends_with("as output_shape"));
    }
    const weft::pool_options halves{.kernel_shape = {2}, .strides = {2}};
    const auto out = writable_counting({1, 1, 4});
    const auto job = [&](auto values, auto indices) { return weft::max_unpool(values, indices, halves); };
    const auto plan = weft::prepare(job, out, floats({1, 1, 2}), positions({1, 1, 2}));
    CHECK(WEFT_REFUSAL(plan(out, floats({1, 1, 2}), positions({1, 1, 2}, {0, 1})))
          == "index_out_of_range, weft::max_unpool: index 1 at [0, 0, 1] is outside its own window in an output of the "
             "default shape [1, 1, 4]; pass the shape of the pool's input as output_shape");
    plan(out, floats({1, 1, 2}, {5, 6}), positions({1, 1, 2}, {-1, 2}));
    CHECK(text_of(out) == "[1, 1, 4] 0 0 6 0");
}

TEST_SUITE_END();
}  // namespace support
