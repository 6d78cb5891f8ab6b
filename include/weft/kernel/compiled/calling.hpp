// The entry points as a file with WEFT_COMPILED sees them. Each converts to, and so is called as, the library's
// function for the instruction set that it has chosen.
#pragma once

#include "weft/core/isa.hpp"
#include "weft/kernel/compiled/library.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Entry, class T = void, auto Variant = 0>
struct linked_entry
{
    using pointer = Entry::signature*;

    /// It has no static table, which MinGW puts in another section in some files, and then cannot link.
    WEFT_NOINLINE operator pointer() const
    {
        using enum kernel_set;
        constexpr auto variant = static_cast<std::size_t>(Variant);
        [[maybe_unused]] const kernel_set chosen = chosen_set();
#if defined(WEFT_CHOOSES_ISA)
        if (chosen == vbmi) return compiled_entry<Entry, T, vbmi>(variant);
        if (chosen == avx512) return compiled_entry<Entry, T, avx512>(variant);
        if (chosen == avx2) return compiled_entry<Entry, T, avx2>(variant);
#endif
        return compiled_entry<Entry, T, baseline>(variant);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define WEFT_DECLARE_ENTRY(name) inline constexpr linked_entry<name##_entry> name;
#define WEFT_DECLARE_TYPED_ENTRY(name)                                                                                 \
    template <class T = void>                                                                                          \
    inline constexpr linked_entry<name##_entry, T> name;
#define WEFT_DECLARE_VARIED_ENTRY(name)                                                                                \
    template <class T, name##_entry::variant Variant>                                                                  \
    inline constexpr linked_entry<name##_entry, T, Variant> name;
// NOLINTEND(bugprone-macro-parentheses)
