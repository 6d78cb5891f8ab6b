// The entry points as the compiled library's own sources see them: functions for the source's instruction set, each
// with a `function_of` through which `compiled_entry` finds it.
#pragma once

#include <array>
#include <utility>

#include "weft/kernel/compiled/library.hpp"

namespace weft::kernel
{
template <class Entry, class T, kernel_set Set>
Entry::signature* compiled_entry([[maybe_unused]] std::size_t variant) noexcept
{
    constexpr std::type_identity<T> type;
    if constexpr (!requires { Entry::variants; }) return function_of(Entry{}, type);
    else
    {
        static constexpr auto all = [=]<std::size_t... I>(std::index_sequence<I...>) {
            return std::array{function_of(Entry{}, type, std::integral_constant<std::size_t, I>{})...};
        }(std::make_index_sequence<Entry::variants>{});
        return all[variant];
    }
}
}  // namespace weft::kernel

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define WEFT_DECLARE_ENTRY(name)                                                                                       \
    name##_entry::signature name;                                                                                      \
    constexpr name##_entry::signature* function_of(name##_entry, std::type_identity<void>) noexcept { return name; }

#define WEFT_DECLARE_TYPED_ENTRY(name)                                                                                 \
    template <class T = void>                                                                                          \
    name##_entry::signature name;                                                                                      \
    template <class T>                                                                                                 \
    constexpr name##_entry::signature* function_of(name##_entry, std::type_identity<T>) noexcept                       \
    {                                                                                                                  \
        if constexpr (name##_entry::takes<T>) return name<T>;                                                          \
        else return nullptr;                                                                                           \
    }

#define WEFT_DECLARE_VARIED_ENTRY(name)                                                                                \
    template <class T, name##_entry::variant Variant>                                                                  \
    name##_entry::signature name;                                                                                      \
    template <class T, std::size_t I>                                                                                  \
    constexpr name##_entry::signature* function_of(name##_entry, std::type_identity<T>,                                \
                                                   std::integral_constant<std::size_t, I>) noexcept                    \
    {                                                                                                                  \
        constexpr auto variant = static_cast<name##_entry::variant>(I);                                                \
        if constexpr (name##_entry::takes<T, variant>) return name<T, variant>;                                        \
        else return nullptr;                                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
