// Picks the compiled library's instruction set for the processor at hand. Only the library includes this.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "weft/core/builtins.hpp"
#include "weft/core/error.hpp"
#include "weft/kernel/compiled/library.hpp"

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

/// `widest` is the widest set that the library was built for.
inline kernel_set choose_set([[maybe_unused]] kernel_set widest)
{
    const char* const setting = std::getenv("WEFT_ISA");
    [[maybe_unused]] const std::size_t allowed = allowed_set(setting != nullptr ? setting : "");
#if defined(WEFT_CHOOSES_ISA)
    using enum kernel_set;
    if (allowed >= 2 && widest >= avx512 && detail::supports_avx512()) return detail::supports_vbmi() ? vbmi : avx512;
    if (allowed >= 1 && widest >= avx2 && detail::supports_avx2()) return avx2;
#endif
    return kernel_set::baseline;
}

inline std::string_view name_of(kernel_set set) noexcept
{
    return instruction_sets[static_cast<std::size_t>(set == kernel_set::vbmi ? kernel_set::avx512 : set)];
}
}  // namespace weft::kernel::inline WEFT_ISA
