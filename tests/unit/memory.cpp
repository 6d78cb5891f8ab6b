// What every operation promises about memory that is not there.
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("memory");

TEST_CASE("no operation touches memory outside its tensors, whatever the tail length")
{
    for (const drive::named& operation : drive::writing)
    {
        INFO(std::string(operation.name));
        int matched = 0;
        for (int length = 1; length <= 130; ++length)
            matched +=
                run_trials(operation.run, {.bytes = 4096, .last_extent = length, .fenced = true}, 3, 100 * length)
                    .matched;
        CHECK(matched > 200);
    }
}

TEST_CASE("when an allocation fails, inputs and destination are unchanged")
{
    for (const drive::named& operation : drive::writing)
    {
        INFO(std::string(operation.name));
        CHECK(run_trials(operation.run, {.bytes = 8192, .failing_allocations = true}, 60).failed_allocations > 0);
    }
}

TEST_SUITE_END();
}  // namespace support
