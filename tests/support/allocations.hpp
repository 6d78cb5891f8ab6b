// Counts one thread's allocations and makes them fail. A program takes part by replacing operator new with one that
// calls `allocation_watch::report`.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

namespace support
{
/// Sees every allocation that this thread makes until the end of the scope.
class allocation_watch
{
public:
    static constexpr std::size_t unlimited = static_cast<std::size_t>(-1);

    /// Lets `allowed` allocations succeed, and fails the rest.
    explicit allocation_watch(std::size_t allowed = unlimited) : allowed_(allowed), outer_(std::exchange(current, this))
    {
    }
    allocation_watch(const allocation_watch&) = delete;
    allocation_watch& operator=(const allocation_watch&) = delete;
    ~allocation_watch() { current = outer_; }

    std::size_t count() const { return count_; }
    std::size_t bytes() const { return bytes_; }

    static void report(std::size_t size)
    {
        if (current == nullptr) return;
        if (current->count_ >= current->allowed_ && !could_be_a_shape(size)) throw std::bad_alloc();
        ++current->count_;
        current->bytes_ += size;
    }

private:
    /// xtensor allocates shapes of more than four axes in noexcept functions, where a failure would end the program.
    static bool could_be_a_shape(std::size_t size) { return size % 8 == 0 && size >= 5 * 8 && size <= 20 * 8; }

    static inline thread_local allocation_watch* current = nullptr;

    std::size_t allowed_;
    allocation_watch* outer_;
    std::size_t count_ = 0;
    std::size_t bytes_ = 0;
};

/// The bytes that `call()` allocates, freed or not.
template <class Call>
std::size_t bytes_allocated_by(const Call& call)
{
    const allocation_watch watch;
    call();
    return watch.bytes();
}
}  // namespace support
