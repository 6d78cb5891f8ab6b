// The entry points as a file with WEFT_COMPILED sees them. Each converts to, and so is called as, the library's
// function for the instruction set that it has chosen.
#pragma once

#include <array>

#include "weft/core/isa.hpp"
#include "weft/kernel/compiled/library.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Entry, class T = void, auto Variant = 0>
struct linked_entry
{
    using pointer = Entry::signature*;

    operator pointer() const
    {
        using enum kernel_set;
#if defined(WEFT_CHOOSES_ISA)
        static constexpr std::array sets{compiled_entry<Entry, T, baseline>, compiled_entry<Entry, T, avx2>,
                                         compiled_entry<Entry, T, avx512>, compiled_entry<Entry, T, vbmi>};
#else
        static constexpr std::array sets{compiled_entry<Entry, T, baseline>};
#endif
        return sets[static_cast<std::size_t>(chosen_set())](static_cast<std::size_t>(Variant));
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
