// Picks the compiled library's table for the processor at hand. Only the library includes this.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "weft/kernel/api.hpp"

namespace weft::kernel
{
// Each is defined by one of the sources that cmake/compiled.cmake writes.
void add_baseline_kernels(api& table) noexcept;
void add_avx2_kernels(api& table) noexcept;
void add_avx512_kernels(api& table) noexcept;
void add_vbmi_kernels(api& table) noexcept;
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
/// The instruction sets that WEFT_ISA can name, narrowest first.
#if defined(__x86_64__)
inline constexpr std::string_view instruction_sets[] = {"sse2", "avx2", "avx512"};
#elif defined(__aarch64__)
inline constexpr std::string_view instruction_sets[] = {"neon"};
#else
inline constexpr std::string_view instruction_sets[] = {"portable"};
#endif

/// The widest of them that the processor and the operating system support.
inline std::size_t supported_set() noexcept
{
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) return 0;
    const bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
                            && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
    return has_avx512 ? 2 : 1;
#else
    return 0;
#endif
}

/// The widest that a value of WEFT_ISA allows. Letter case, spaces and the hyphen of "AVX-512" do not count.
inline std::size_t allowed_set(std::string_view setting)
{
    std::string name;
    for (const char c : setting)
        if (static_cast<unsigned char>(c) > ' ' && c != '-')
            name += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    if (name.empty()) return std::size(instruction_sets) - 1;
    std::string known;
    for (std::size_t set = 0; set < std::size(instruction_sets); ++set)
    {
        if (name == instruction_sets[set]) return set;
        known.append(set == 0 ? "" : ", ").append(instruction_sets[set]);
    }
    detail::refuse(error_kind::invalid_argument, "instruction_set", "WEFT_ISA is \"{}\", but must be one of {}",
                   {setting, known});
}

struct kernel_choice
{
    std::string_view name;
    api table{};

    kernel_choice()
    {
        const char* const setting = std::getenv("WEFT_ISA");
        const std::size_t allowed = allowed_set(setting != nullptr ? setting : "");
        const std::size_t set = allowed < supported_set() ? allowed : supported_set();
        name = instruction_sets[set];
#if defined(__x86_64__)
        (set == 0 ? add_baseline_kernels : set == 1 ? add_avx2_kernels : add_avx512_kernels)(table);

        // Byte shuffles across a whole vector matter only to the kernels that move data.
        if (set == 2 && __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512ifma"))
            add_vbmi_kernels(table);
#else
        add_baseline_kernels(table);
#endif
    }

    /// Made at the first call.
    static const kernel_choice& made()
    {
        static const kernel_choice choice;
        return choice;
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
