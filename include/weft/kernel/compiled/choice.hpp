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
#if defined(WEFT_CHOOSES_ISA)
inline constexpr std::string_view instruction_sets[] = {"sse2", "avx2", "avx512"};
#else
inline constexpr std::string_view instruction_sets[] = {WEFT_QUOTE(WEFT_FILE_ISA)};
#endif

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
        std::size_t set = allowed_set(setting != nullptr ? setting : "");
#if defined(WEFT_CHOOSES_ISA)
        if (set == 2 && !detail::supports_avx512()) set = 1;
        if (set == 1 && !detail::supports_avx2()) set = 0;
        (set == 0 ? add_baseline_kernels : set == 1 ? add_avx2_kernels : add_avx512_kernels)(table);

        // Byte shuffles across a whole vector matter only to the kernels that move data.
        if (set == 2 && detail::supports_vbmi()) add_vbmi_kernels(table);
#else
        add_baseline_kernels(table);
#endif
        name = instruction_sets[set];
    }

    /// Made at the first call.
    static const kernel_choice& made()
    {
        static const kernel_choice choice;
        return choice;
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
