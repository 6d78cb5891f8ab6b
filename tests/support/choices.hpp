// Where a random test gets its decisions: from a seed, or from a fuzzer's input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>

#include <weft/core/dims.hpp>

namespace support
{
/// A source of decisions. Zero is always the plainest one, so a source that has run dry may answer zero for ever.
class choices
{
public:
    choices() = default;
    choices(const choices&) = delete;
    choices& operator=(const choices&) = delete;
    virtual ~choices() = default;

    /// A number from 0 to `count - 1`.
    virtual std::size_t below(std::size_t count) = 0;

    /// If not 0, the size of the element type to take from any list that has one.
    virtual std::size_t wanted_width() const { return 0; }

    /// Whether floating-point values must be finite, and small enough to add.
    virtual bool wants_finite() const { return false; }

    /// A number from `low` to `high`, both included, or `low` if there is none.
    std::int64_t between(std::int64_t low, std::int64_t high)
    {
        return high <= low ? low : low + static_cast<std::int64_t>(below(static_cast<std::size_t>(high - low) + 1));
    }

    bool one_in(std::size_t count) { return below(count) == count - 1; }

    template <class T>
    T among(std::initializer_list<T> options)
    {
        return options.begin()[below(options.size())];
    }

    /// `count` numbers from `low` to `high`.
    weft::dims list(std::size_t count, std::int64_t low, std::int64_t high)
    {
        weft::dims values;
        while (values.size() < count) values.push_back(between(low, high));
        return values;
    }

    /// The numbers from 0 to `count - 1`, in any order.
    weft::dims permutation(std::size_t count)
    {
        weft::dims order;
        for (std::size_t i = 0; i < count; ++i)
        {
            order.push_back(static_cast<std::int64_t>(i));
            std::swap(order[i], order[i - below(i + 1)]);
        }
        return order;
    }
};

class seeded_choices final : public choices
{
public:
    explicit seeded_choices(std::uint64_t seed) : engine_(seed) {}

    // The standard fixes the engine's output but not a distribution's, and a seed should mean one case everywhere.
    std::size_t below(std::size_t count) override { return engine_() % count; }

private:
    std::mt19937_64 engine_;
};
}  // namespace support
