// Counts heap memory by replacing the global allocation functions. The array and nothrow forms call these.
#include <algorithm>
#include <cstdlib>
#include <new>
#include <thread>

#include <malloc.h>

#include "measure.hpp"

namespace
{
struct Usage
{
    bool counting = false;
    std::size_t held = 0;
    std::size_t peak = 0;
};

Usage& usage()
{
    thread_local Usage of_this_thread;
    return of_this_thread;
}

void* acquired(void* block)
{
    if (block == nullptr) throw std::bad_alloc();
    if (usage().counting)
    {
        usage().held += malloc_usable_size(block);
        usage().peak = std::max(usage().peak, usage().held);
    }
    return block;
}

void release(void* block)
{
    if (usage().counting) usage().held -= malloc_usable_size(block);
    std::free(block);
}
}  // namespace

void* operator new(std::size_t size) { return acquired(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment)
{
    return acquired(memalign(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { release(block); }

std::size_t peak_heap_bytes(const Call& call)
{
    std::size_t peak = 0;
    // A new thread has no scratch memory left over from earlier calls.
    std::thread([&] {
        usage().counting = true;
        call();
        peak = usage().peak;
        usage().counting = false;
    }).join();
    return peak;
}
