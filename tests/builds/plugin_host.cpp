// Loads the plug-ins that its arguments name. Each must heed a scope, and run a plan without allocating.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <span>

#include "builds/plugin.hpp"

namespace
{
long allocations = 0;
}

// NOLINTBEGIN(cppcoreguidelines-no-malloc)
void* operator new(std::size_t bytes)
{
    ++allocations;
    return std::malloc(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
// NOLINTEND(cppcoreguidelines-no-malloc)

int main(int count, char** arguments)
{
    bool is_right = count > 2;
    for (const char* name : std::span(arguments + 1, arguments + count))
    {
        void* const library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        if (library == nullptr) return std::printf("%s did not load\n", name);
        const auto& loaded = *static_cast<const plugin*>(dlsym(library, "weft_plugin"));

        const int calls = loaded.executor_calls();
        const long allocated = loaded.allocations_of_a_plan(allocations);
        std::printf("%s: %d calls of its executor, %ld allocations\n", name, calls, allocated);
        is_right = is_right && calls > 0 && allocated == 0;
    }
    return is_right ? 0 : 1;
}
