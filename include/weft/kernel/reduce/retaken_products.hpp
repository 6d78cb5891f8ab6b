// Taking a product again, from its first term to its last. In another order a part of it may overflow or underflow
// though no running product does: the odd terms of 0, 1, ..., 99 make infinity, and the even ones 0.
#pragma once

#include "weft/kernel/reduce/element_kernels.hpp"
#include "weft/kernel/reduce/staged_tiles.hpp"
#include "weft/kernel/simd/long_sums.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The bits of a number but for its sign, or those of a complex one's larger part. They rank as the sizes do.
template <class T>
WEFT_INLINE inline auto size_bits(const T& value) noexcept
{
    if constexpr (detail::complex<T>)
    {
        const auto real = size_bits(value.real());
        const auto imaginary = size_bits(value.imag());
        return real < imaginary ? imaginary : real;
    }
    else
    {
        using bits = std::make_signed_t<unsigned_of<width_of<T>>>;
        return static_cast<bits>(std::bit_cast<bits>(value) & (std::numeric_limits<bits>::max)());
    }
}

template <class T>
WEFT_INLINE inline bool has_finite_bits(const T& value) noexcept
{
    return size_bits(value) <= size_bits((std::numeric_limits<typename lane_of<T>::type>::max)());
}

template <class T>
WEFT_INLINE inline bool is_normal(const T& value) noexcept
{
    const auto least_normal = size_bits((std::numeric_limits<typename lane_of<T>::type>::min)());
    return static_cast<int>(size_bits(value) >= least_normal) + static_cast<int>(has_finite_bits(value)) == 2;
}

/// Whether none of some real numbers is 0, subnormal, infinite or NaN.
template <class Real>
bool are_normal(const byte* numbers, index bytes) noexcept
{
    using limits = std::numeric_limits<Real>;
    using integer = decltype(size_bits(Real{}));
    using words = batch<integer>;
    const auto low = words(size_bits((limits::min)()));
    const auto high = words(size_bits((limits::max)()));
    words signs(0);
    index at = 0;
    for (; at + vector_bytes <= bytes; at += vector_bytes)
    {
        const words size = load<words>(numbers + at) & words((std::numeric_limits<integer>::max)());
        signs |= (size - low) | (high - size);
    }
    for (; at < bytes; at += width_of<Real>)
        if (!is_normal(load<Real>(numbers + at))) return false;
    return xsimd::none(signs < words(0));
}

/// It takes its memory when it is made, which is before the products are first written.
template <class T>
class retaken_products
{
public:
    retaken_products(const strided& out, const source& x)
        : boxes_(reduce_job::bytes_for(x)), job_(out, x, kernels, boxes_.data()),
          plan_(plan_staged(job_, reduce_strategy::staged_across, tuning::retaken_terms)),
          workers_(detail::workers_for(job_.input_bytes(), plan_.tiles.count)),
          worker_bytes_(room_for<T>(capacity()) + room_for<total>(capacity()) + room_for<bool>(capacity())
                        + room_for<leaf_stage>() + leaf_stage::bytes_for(job_, plan_)),
          memory_(workers_ * worker_bytes_)
    {
    }

    void run() const
    {
        if (job_.terms == 1) return;
        detail::share(workers_, plan_.tiles.count, [&](index number, index first, index last) {
            byte* memory = memory_.data() + number * worker_bytes_;
            const auto take = [&](index bytes) { return std::exchange(memory, memory + bytes); };
            const worker own{reinterpret_cast<T*>(take(room_for<T>(capacity()))),
                             reinterpret_cast<total*>(take(room_for<total>(capacity()))),
                             reinterpret_cast<bool*>(take(room_for<bool>(capacity()))),
                             &emplace<leaf_stage>(memory, job_, plan_, memory + room_for<leaf_stage>())};
            for (; first < last; ++first) mend(plan_.tiles[first], own);
        });
    }

private:
    using total = total_of<T, T>;
    static constexpr reduce_kernels kernels{
        .width = width_of<total>, .total_width = width_of<total>, .enter = widening<total, T>(), .keeps_order = true};

    /// Each list has an entry for each result of a tile.
    struct worker
    {
        T* results;
        total* products;
        bool* is_doubted;
        leaf_stage* stage;
    };

    index capacity() const noexcept { return plan_.tiles.most_elements(); }

    /// A result is doubted if it is not finite, or is 0 or subnormal.
    WEFT_NOINLINE void mend(const reduce_piece& tile, worker own) const
    {
        const index count = tile.elements;
        strided part = job_.out();
        plan_.tiles.narrow(part, tile);
        const bool is_packed = part.is_packed();
        if (is_packed) own.results = reinterpret_cast<T*>(part.origin);
        else copy_here(part.packed(own.results, part.width), part);

        if (are_normal<typename lane_of<T>::type>(reinterpret_cast<const byte*>(own.results), count * part.width))
            return;
        generate<vector_bytes>(own.is_doubted, count,
                               [results = own.results](index i) { return !is_normal(results[i]); });
        if (std::memchr(own.is_doubted, 1, static_cast<std::uint32_t>(count)) == nullptr) return;

        for (index i = 0; i < count; ++i) own.products[i] = total(1);
        for (index leaf = 0; leaf < plan_.leaves.count && (leaf == 0 || can_change(own, count)); ++leaf)
        {
            reduce_block block;
            own.stage->read(block, tile, plan_.leaves[leaf]);
            multiply(own.products, reinterpret_cast<const total*>(block.from), block.rows.extent, count);
        }
        for (index i = 0; i < count; ++i)
            if (replaces(own, i)) own.results[i] = static_cast<T>(own.products[i]);
        if (!is_packed) copy_here(part, part.packed(own.results, part.width));
    }

    /// A finite result stays if this order underflows to 0 too, or overflows. Later terms cannot undo either.
    static bool replaces(const worker& own, index i) noexcept
    {
        return own.is_doubted[i]
               && (!has_finite_bits(own.results[i])
                   || (size_bits(own.products[i]) != 0 && has_finite_bits(own.products[i])));
    }

    static bool can_change(const worker& own, index count) noexcept
    {
        for (index i = 0; i < count; ++i)
            if (replaces(own, i)) return true;
        return false;
    }

    static total times(const total& a, const total& b) noexcept
    {
        if constexpr (detail::complex<T>)
            return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
        else return a * b;
    }

    /// `terms` has `rows` rows, each with one term of every product.
    static void multiply(total* products, const total* terms, index rows, index count) noexcept
    {
        constexpr index lanes = lanes_of<total>;
        const index whole = count - count % lanes;
        for (index row = 0; row < rows; ++row)
            generate<lanes>(products, whole, [=](index i) { return times(products[i], terms[row * count + i]); });
        for (index i = whole; i < count; ++i)
        {
            total product = products[i];
            for (index row = 0; row < rows; ++row)
            {
                product = times(product, terms[row * count + i]);
                if constexpr (!detail::complex<T>) product = as_computed(product);
            }
            products[i] = product;
        }
    }

    scratch boxes_;
    reduce_job job_;
    reduce_plan plan_;
    index workers_;
    index worker_bytes_;
    scratch memory_;
};
}  // namespace weft::kernel::inline WEFT_ISA
