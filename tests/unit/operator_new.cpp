// Shows this program's allocations to support::allocation_watch.
#include <cstdlib>
#include <new>

#include "support/allocations.hpp"

namespace
{
void* allocate(std::size_t size, std::size_t alignment)
{
    support::allocation_watch::report(size);
#if defined(_WIN32)  // where only malloc's blocks can be freed, and no test asks for more alignment than theirs
    void* const block = alignment <= alignof(std::max_align_t) ? std::malloc(size) : nullptr;
#else
    void* block = nullptr;
    if (posix_memalign(&block, alignment < sizeof(void*) ? sizeof(void*) : alignment, size) != 0) block = nullptr;
#endif
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

void* allocate_or_null(std::size_t size) noexcept
{
    try
    {
        return allocate(size, alignof(std::max_align_t));
    }
    catch (const std::bad_alloc&)
    {
        return nullptr;
    }
}
}  // namespace

// A sanitizer supplies whichever forms are left out, and then would not pair them with these.
void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new[](std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate_or_null(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate_or_null(size); }
void* operator new(std::size_t size, std::align_val_t alignment)
{
    return allocate(size, static_cast<std::size_t>(alignment));
}
void* operator new[](std::size_t size, std::align_val_t alignment)
{
    return allocate(size, static_cast<std::size_t>(alignment));
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete[](void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete[](void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { std::free(block); }
