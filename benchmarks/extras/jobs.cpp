#include "jobs.hpp"

#include <weft/weft.hpp>

#include "random.hpp"

namespace
{
using std::int64_t;

/// The view owns its elements, so the calls that capture it keep them alive.
template <class T = float>
weft::view<const T> input(const weft::dims& shape, double low = -1, double high = 1)
{
    return weft::as_view(random_tensor<T>(shape, low, high));
}

template <class T>
std::size_t bytes(const weft::view<T>& x)
{
    return x.size() * sizeof(T);
}

template <class Returning, class Into>
Job job(std::size_t bytes_read, Returning returning, Into into)
{
    const auto out = weft::as_view(returning());
    const auto output = std::as_writable_bytes(std::span(out.origin(), out.size()));
    return {.returning = returning,
            .into = [=] { into(out); },
            .output = output,
            .expected = {output.begin(), output.end()},
            .bytes_moved = bytes_read + output.size()};
}

template <class Expression>
Job evaluating(std::size_t bytes_read, Expression expression)
{
    return job(
        bytes_read, [=] { return weft::eval(expression()); }, [=](auto out) { weft::assign(out, expression()); });
}

template <class T>
Job transposing(const weft::view<const T>& x, const weft::dims& permutation)
{
    return evaluating(bytes(x), [=] { return weft::transpose(x, permutation); });
}

Job normalize(int64_t scale)
{
    const auto pixels = input<std::uint8_t>({640 * scale, 640, 3}, 0, 256);
    const auto mean = input({3, 1, 1});
    const auto gain = input({3, 1, 1}, 1, 2);
    return evaluating(bytes(pixels),
                      [=] { return (xt::cast<float>(weft::transpose(pixels, {2, 0, 1})) - mean) * gain; });
}

Job pad(int64_t scale)
{
    const auto x = input({scale, 256, 56, 56});
    const weft::pad_options options{.low = {0, 0, 1, 1}, .high = {0, 0, 1, 1}};
    return job(bytes(x), [=] { return weft::pad(x, options); }, [=](auto out) { weft::pad_into(out, x, options); });
}

Job concatenate(int64_t scale)
{
    const std::vector parts{input({scale, 64, 80, 80}), input({scale, 128, 80, 80})};
    return job(
        bytes(parts[0]) + bytes(parts[1]), [=] { return weft::concatenate(parts, 1); },
        [=](auto out) { weft::concatenate_into(out, parts, 1); });
}

Job take(int64_t scale)
{
    const auto table = input({10'000 * scale, 256});
    const auto rows = input<int64_t>({4096 * scale}, 0, 10'000.0 * static_cast<double>(scale));
    return job(
        rows.size() * 256 * sizeof(float), [=] { return weft::take(table, rows, 0); },
        [=](auto out) { weft::take_into(out, table, rows, 0); });
}

// With the maximum as the combiner, repeating the update in place leaves the result as it is.
Job scatter_max(int64_t scale)
{
    const auto zeros = input({5000 * scale, 64}, 0, 0);
    const auto rows = input<int64_t>({25'000 * scale}, 0, 5000.0 * static_cast<double>(scale));
    const auto updates = input({25'000 * scale, 64});
    return job(
        bytes(rows) + bytes(updates), [=] { return weft::put(zeros, rows, updates, 0, weft::combine::max); },
        [=](auto out) { weft::put_inplace(out, rows, updates, 0, weft::combine::max); });
}

Job compress(int64_t scale)
{
    const auto x = input({1'000'000 * scale});
    const auto positive = weft::as_view(weft::eval(x > 0.0F));
    return job(
        bytes(x) + bytes(positive), [=] { return weft::compress(x, positive, 0); },
        [=](auto out) { weft::compress_into(out, x, positive, 0); });
}

weft::pool_options square_window(int64_t side, int64_t stride)
{
    return {.kernel_shape = {side, side}, .strides = {stride, stride}, .pads = weft::dims::filled(4, side / 2)};
}

Job max_pooling(const weft::view<const float>& x, const weft::pool_options& options)
{
    return job(
        bytes(x), [=] { return weft::max_pool(x, options); }, [=](auto out) { weft::max_pool_into(out, x, options); });
}

Job averaging(const weft::view<const float>& x, const weft::pool_options& options)
{
    return job(
        bytes(x), [=] { return weft::average_pool(x, options); },
        [=](auto out) { weft::average_pool_into(out, x, options); });
}

Job col2im(int64_t scale)
{
    const auto columns = input({scale, 64 * 9, 56 * 56});
    const weft::patch_options options{.block_shape = {3, 3}, .pads = {1, 1, 1, 1}};
    return job(
        bytes(columns), [=] { return weft::col2im(columns, {56, 56}, options); },
        [=](auto out) { weft::col2im_into(out, columns, {56, 56}, options); });
}

Job summing(int64_t scale, int64_t axis)
{
    const auto x = input({2048 * scale, 768});
    return job(bytes(x), [=] { return weft::sum(x, axis); }, [=](auto out) { weft::sum_into(out, x, axis); });
}

Job enlarge(int64_t scale)
{
    const auto x = input({21 * scale, 129, 129});
    const weft::resize_options options{.sizes = {257, 257}, .axes = {1, 2}, .mode = weft::resize_mode::linear};
    return job(
        bytes(x), [=] { return weft::resize(x, options); }, [=](auto out) { weft::resize_into(out, x, options); });
}

Job relu_and_pool(int64_t scale)
{
    const auto x = input({2 * scale, 64, 112, 112});
    return evaluating(bytes(x),
                      [=] { return weft::max_pool(weft::maximum(weft::lazy(x), 0.0F), square_window(3, 2)); });
}

Job softmax_by_steps(int64_t scale)
{
    const auto x = input({3072 * scale, 512});
    return evaluating(bytes(x), [=] {
        const auto powers = weft::lazy(xt::exp(x - weft::amax(weft::lazy(x), 1, weft::keep_dims)));
        return weft::lazy(powers / weft::sum(powers, 1, weft::keep_dims));
    });
}
}  // namespace

std::vector<Workload> workloads()
{
    return {
        {"view/transpose 1000x1000", [](int64_t n) { return transposing(input({1000 * n, 1000}), {1, 0}); }},
        {"view/interleaved to planar 1080p u8",
         [](int64_t n) { return transposing(input<std::uint8_t>({1080 * n, 1920, 3}, 0, 256), {2, 0, 1}); }},
        {"fused/normalize 640x640 u8", normalize},
        {"assemble/pad constant", pad},
        {"assemble/concatenate channels", concatenate},
        {"index/take rows", take},
        {"index/scatter-max rows", scatter_max},
        {"index/compress half", compress},
        {"window/max 3x3 stride 2",
         [](int64_t n) { return max_pooling(input({n, 64, 112, 112}), square_window(3, 2)); }},
        {"window/max 13x13", [](int64_t n) { return max_pooling(input({4 * n, 128, 38, 38}), square_window(13, 1)); }},
        {"window/average 7x7", [](int64_t n) { return averaging(input({n, 256, 56, 56}), square_window(7, 1)); }},
        {"window/col2im 3x3", col2im},
        {"reduce/sum of rows", [](int64_t n) { return summing(n, 1); }},
        {"reduce/sum of columns", [](int64_t n) { return summing(n, 0); }},
        {"resize/linear logits", enlarge},
        {"pipeline/relu and pool", relu_and_pool},
        {"pipeline/softmax", softmax_by_steps},
    };
}
