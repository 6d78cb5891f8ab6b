// The lazy operations, and the copy engine that reads them.
#include <array>
#include <vector>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("views");

TEST_CASE("assign copies every bit between any two layouts") { check_against_reference(drive::copy, 6); }
TEST_CASE("chains of views match their definitions") { check_against_reference(drive::view_chain, 3); }

TEST_CASE("split and unstack match their definitions")
{
    CHECK(run_trials(drive::split_and_unstack, {.hostile = true}, 300).matched > 300);
}

namespace
{
/// Copies between two layouts, first with both tensors ending at a protected page and then with both beginning at one.
bool copies_between_fences(const element& type, const dims& shape, const dims& to, const dims& from)
{
    seeded_choices source(1);
    for (const fence side : {fence::after, fence::before})
    {
        const placed x(type, shape, from, side);
        const placed out(type, shape, to, side);
        x.write(random_tensor(source, type, shape, content::bits));
        moved_types::visit(type,
                           [&]<class T>(std::type_identity<T>) { weft::assign(writable<T>(out), readable<T>(x)); });
        if (out.read().bytes != x.read().bytes) return false;
    }
    return true;
}

/// The first pattern that a copy of `n` elements along the long axis gets wrong.
std::string failing_copy(const element& type, i64 n)
{
    for (const i64 step : {1, 0, -1, 2, -2, 3, 4, 5})
    {
        if (!copies_between_fences(type, {n}, {1}, {step})) return "reading with stride " + std::to_string(step);
        if (step > 1 && !copies_between_fences(type, {n}, {step}, {1}))
            return "writing with stride " + std::to_string(step);
    }
    // Each length meets the common channel counts, and takes a turn with the others.
    for (const i64 channels : {i64{2}, i64{3}, i64{4}, 5 + n % 13})
    {
        const std::string count = std::to_string(channels);
        if (!copies_between_fences(type, {n, channels}, {channels, 1}, {1, n})) return "interleaving " + count;
        if (!copies_between_fences(type, {n, channels}, {1, n}, {channels, 1})) return "deinterleaving " + count;
        if (!copies_between_fences(type, {n, channels}, {channels, 1}, {channels, -1}))
            return "reversing each " + count;
        if (!copies_between_fences(type, {n, channels}, {channels, 1}, {-channels, 1}))
            return "reversing groups of " + count;
        if (!copies_between_fences(type, {n, channels}, {channels, 1}, {1, 0})) return "repeating " + count;
    }
    return copies_between_fences(type, {n, 67 - n % 7}, {1, n}, {67 - n % 7, 1}) ? "none" : "transposing";
}
}  // namespace

TEST_CASE("no copy touches memory outside its tensors, whatever the tail length")
{
    for (const element* type : {&element_of<std::uint8_t>, &element_of<weft::float16>, &element_of<rgb>,
                                &element_of<float>, &element_of<double>, &element_of<std::complex<double>>})
        for (i64 n = 1; n <= 128 / to_i64(type->width) + 3; ++n)  // two of the widest vectors, and a little more
        {
            INFO(n << " elements of " << type->width << " bytes");
            CHECK(failing_copy(*type, n) == "none");
        }
}

TEST_CASE_TEMPLATE("matrices larger than the caches transpose, whether or not their rows evict each other", T,
                   std::uint16_t, double)
{
    for (const std::size_t columns : {std::size_t{2048}, std::size_t{2051}})
    {
        const std::size_t rows = (std::size_t{9} << 20) / (columns * sizeof(T)) + 3;
        using matrix = xt::xarray<T, xt::layout_type::row_major>;
        auto x = matrix::from_shape({rows, columns});
        for (std::size_t i = 0; i < x.size(); ++i) x.data()[i] = static_cast<T>(i % 65521);  // a prime
        const matrix y = weft::transpose(x, {1, 0});
        std::size_t right = 0;
        for (std::size_t i = 0; i < x.size(); ++i)
            right += y.data()[i % columns * rows + i / columns] == x.data()[i] ? 1U : 0U;
        CHECK(right == x.size());
    }
}

TEST_CASE("a chain of views folds to one descriptor of the same memory")
{
    const auto image = counting({4, 5, 3});
    weft::view<const float> planes = image;
    CHECK(bytes_allocated_by([&] {
              planes =
                  weft::transpose(weft::reverse(weft::slice(image, {1, 0, 0}, {4, 5, 3}, {2, 1, 1}), {2}), {2, 0, 1});
          })
          == 0);
    CHECK(planes.origin() == image.origin() + 17);
    CHECK(planes.extents() == dims{3, 2, 5});
    CHECK(planes.strides() == dims{-1, 30, 3});
    CHECK(weft::expand_dims(image, {0}).strides() == dims{0, 15, 3, 1});
}

TEST_CASE("wrap reads foreign memory as it is described")
{
    std::array<float, 8> pitched{1, 2, 3, 0, 4, 5, 6, 0};
    CHECK(text_of(weft::wrap(pitched.data(), {2, 2})) == "[2, 2] 1 2 3 0");
    CHECK(text_of(weft::wrap(pitched.data(), {2, 3}, {4, 1})) == "[2, 3] 1 2 3 4 5 6");
    CHECK(text_of(weft::wrap(&pitched[6], {2, 2}, {-4, -2})) == "[2, 2] 6 4 3 1");
    CHECK(text_of(weft::wrap(&pitched[1], {})) == "[] 2");
    CHECK(text_of(weft::wrap(static_cast<float*>(nullptr), {0, 3})) == "[0, 3]");
}

TEST_CASE("a null pointer, and more bytes than can be counted, are refused")
{
    CHECK(WEFT_REFUSAL(weft::wrap(static_cast<float*>(nullptr), {2}))
          == "invalid_argument, weft::wrap: the pointer is null, but shape [2] has elements");
    CHECK(WEFT_REFUSAL(weft::broadcast(counting({1}), {i64{1} << 62}))
          == "too_large, weft::broadcast: shape [4611686018427387904] holds more than 9223372036854775807 bytes");
}

TEST_CASE("a stride too long to take leaves one element")
{
    CHECK(text_of(weft::slice(counting({2, 4}), {0, 1}, {2, 4}, {INT64_MAX, INT64_MAX})) == "[1, 1] 2");
    CHECK(text_of(weft::slice_axis(counting({5}), 0, INT64_MAX, INT64_MIN, INT64_MIN)) == "[1] 5");
}

TEST_CASE("dynamic_slice moves its window inside")
{
    CHECK(text_of(weft::dynamic_slice(counting({3, 4}), dims{-1, 9}, {2, 2})) == "[2, 2] 3 4 7 8");
    CHECK(text_of(weft::dynamic_slice(counting({5}), holding<std::uint64_t>({1}, {UINT64_MAX}), {2})) == "[2] 4 5");
    CHECK(text_of(weft::dynamic_slice(counting({5}), floats({1}, {1.75F}), {2})) == "[2] 2 3");
}

TEST_CASE("reshape copies only when strides cannot express it")
{
    const auto x = counting({2, 3});
    const auto turned = weft::transpose(x);
    CHECK(weft::reshape(x, {3, -1}).origin() == x.origin());
    CHECK(weft::reshape(turned, {6}, weft::order::column_major).origin() == x.origin());
    CHECK(weft::reshape(turned, {6}).origin() != x.origin());
    CHECK(text_of(weft::reshape(turned, {6})) == "[6] 1 4 2 5 3 6");
    CHECK(text_of(weft::reshape(x, {3, 2}, weft::order::column_major)) == "[3, 2] 1 5 4 3 2 6");
    CHECK(WEFT_REFUSAL(weft::reshape_view(turned, {6}))
          == "invalid_argument, weft::reshape_view: shape [3, 2] with strides [1, 3] cannot become [6] without a copy; "
             "use reshape");
}

TEST_CASE("moveaxis moves several axes at once")
{
    const auto x = counting({2, 3, 4, 5});
    CHECK(weft::moveaxis(x, {0, -1}, {2, 0}).extents() == dims{5, 3, 2, 4});
    CHECK(weft::moveaxis(x, {0, -1}, {2, 0}).strides() == dims{1, 20, 60, 5});
    CHECK(*weft::infer::moveaxis(x.extents(), {0, -1}, {2, 0}) == dims{5, 3, 2, 4});
}

TEST_CASE("a tensor may have 64 axes")
{
    const dims shape = joined(joined({2}, dims::filled(62, 1)), {3});
    const xt::xarray<float> turned = weft::eval(weft::transpose(weft::reshape(counting({6}), shape)));
    CHECK(turned.dimension() == 64);
    CHECK(text_of(weft::squeeze(turned)) == "[3, 2] 1 4 2 5 3 6");
}

TEST_CASE("a view of 2^40 elements touches none of them")
{
    const auto wide_view = weft::broadcast_along_axis(counting({3}), 0, huge);
    CHECK(wide_view.size() == 3 * huge);
    CHECK(text_of(weft::select(weft::flip(wide_view), 0, huge - 5)) == "[3] 3 2 1");
    CHECK(weft::sliding_windows(wide_view, {0}, {huge - 1}).extents() == dims{2, 3, huge - 1});
    CHECK(text_of(weft::eval(weft::broadcast(floats({0}), {huge, 0}))) == "[1099511627776, 0]");
}

TEST_SUITE_END();
}  // namespace support
