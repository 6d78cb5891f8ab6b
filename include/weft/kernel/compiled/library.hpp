// What the compiled library offers to the files that link to it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::kernel
{
/// The instruction sets that it can be built for, narrowest first. Other processors than x86-64 have only the first.
enum class kernel_set : std::uint8_t
{
    baseline,
    avx2,
    avx512,
    vbmi  ///< shuffles of bytes across a whole vector, which matter only to the kernels that move data
};

/// The widest that the library has, the processor supports, and WEFT_ISA allows.
kernel_set chosen_set();

/// An entry point's function for one element type, or null if it has none. Each instance is in the object that holds
/// the function, so a program links only the objects that it calls.
template <class Entry, class T, kernel_set Set>
Entry::signature* compiled_entry(std::size_t variant) noexcept;
}  // namespace weft::kernel
