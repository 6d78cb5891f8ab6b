// The common short windows. Input rows are joined as they are loaded, and the window then slides along the result in
// registers.
#pragma once

#include "weft/kernel/pool/joined_rows.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
#include "weft/kernel/simd/joins.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Keeps the first operand where `stepping_pick` found its element, and goes on stepping through the second.
template <index First, index Step>
constexpr int stepping_on_pick(int i, int count) noexcept
{
    const auto place = static_cast<int>(First + i * Step);
    return place < 2 * count ? i : place - count;
}

template <class Op>
class sliding_loops
{
public:
    /// The kernel for a window, or null if it has none.
    static sweep_kernel kernel_for(slide window) noexcept
    {
        if (window == slide{1, 1}) return join_tapped_rows<Op>;
        if (window == slide{3, 1}) return run<3, 1>;
        if (window == slide{1, 2}) return run<1, 2>;
        if (window == slide{2, 2}) return run<2, 2>;
        if (window == slide{3, 2}) return run<3, 2>;
        if (window == slide{4, 4}) return run<4, 4>;

        // For wider elements, splitting padded rows into their phases is as quick.
        if constexpr (width < 4 && byte_shuffle::moves_bytes)
            if (window == slide{3, 3}) return run<3, 3>;
        return nullptr;
    }

private:
    using values = Op::values;
    static constexpr index width = width_of<typename values::value_type>;
    static constexpr int lanes = values::size;

    template <index Kernel, index Stride>
    WEFT_FLATTEN static void run(const sweep& given, byte* to, const byte* from, const byte* divisors) noexcept
    {
        const sweep pass = given;
        const byte* const end = pass.end_of_run(to);
        pass.for_each_row(to, from, [&](byte* target, const tap_rows& rows, index divisor) {
            index at = pass.start;
            const auto next = [&] { return rows.column<Op>(std::exchange(at, at + vector_bytes)); };
            values carried = Op::identity();
            if constexpr (Kernel > 1 && Stride == 1) carried = next();
            else if constexpr (Kernel == 3 && Stride == 2)
            {
                at += width - vector_bytes;
                carried = next();
            }
            const auto write = [&](index done, values value, index room) {
                store_within(target + done, Op::leave(divided<Op>(value, divisors, divisor + done)), room);
            };
            for (index done = 0; done < pass.bytes; done += vector_bytes)
            {
                // Between the ends of the rows, nothing needs a test.
                for (; at >= 0 && at + Stride * vector_bytes <= rows.bytes && done + vector_bytes < pass.bytes;
                     done += vector_bytes, at += Stride * vector_bytes)
                {
                    const auto joined = rows.inside<Op, Stride>(at);
                    std::size_t used = 0;
                    write(done, windows<Kernel, Stride>([&] { return joined[used++]; }, carried), vector_bytes);
                }
                write(done, windows<Kernel, Stride>(next, carried), pass.room(target, end) - done);
            }
        });
    }

    template <index First>
    static values every_third(const values& a, const values& b, const values& c) noexcept
    {
        return shuffled<width, stepping_on_pick<First, 3>>(every<First, 3>(a, b), c);
    }

    /// One vector of results, from the `next()` few of input and the one `carried` over from the results before.
    template <index Kernel, index Stride, class Next>
    static values windows(const Next& next, values& carried) noexcept
    {
        if constexpr (Stride == 4)
        {
            const values low = windows<2, 2>(next, carried);
            const values high = windows<2, 2>(next, carried);
            return Op::join(every<1, 2>(low, high), every<0, 2>(low, high));
        }
        else if constexpr (Stride == 3)
        {
            const values a = next();
            const values b = next();
            const values c = next();
            return Op::join(every_third<2>(a, b, c), Op::join(every_third<1>(a, b, c), every_third<0>(a, b, c)));
        }
        else if constexpr (Stride == 2)
        {
            const values a = next();
            const values b = next();
            if constexpr (Kernel == 1) return every<0, 2>(a, b);
            const values odd = every<1, 2>(a, b);
            const values pairs = Op::join(odd, every<0, 2>(a, b));
            if constexpr (Kernel == 2) return pairs;
            else return Op::join(every<lanes - 1, 1>(std::exchange(carried, odd), odd), pairs);
        }
        else
        {
            const values a = std::exchange(carried, next());
            return Op::join(every<2, 1>(a, carried), Op::join(every<1, 1>(a, carried), a));
        }
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
