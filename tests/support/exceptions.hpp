// Watching for the floating-point exceptions that a program may trap.
#pragma once

#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <weft/kernel/box/scratch.hpp>

namespace support
{
/// Whether `call` raises an invalid, divide-by-zero or overflow exception. Its working memory starts full of signalling
/// NaNs, so that any arithmetic on a stale lane does.
inline bool raises_exception(weft::detail::function_ref<void()> call)
{
    struct filling
    {
        static void fill(std::byte* memory, weft::kernel::index bytes) noexcept
        {
            const std::uint64_t double_and_float = 0x7ff400007fa00000;
            for (weft::kernel::index at = 0; at + 8 <= bytes; at += 8) std::memcpy(memory + at, &double_and_float, 8);
        }

        filling() = default;
        filling(const filling&) = delete;
        filling& operator=(const filling&) = delete;
        ~filling() { weft::kernel::on_fresh_memory = usual; }

        weft::kernel::memory_hook usual = std::exchange(weft::kernel::on_fresh_memory, fill);
    };
    const filling scope;
    std::feclearexcept(FE_ALL_EXCEPT);
    call();
    return std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) != 0;
}
}  // namespace support
