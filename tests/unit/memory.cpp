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

TEST_CASE("long rows of narrow pixels turn to planes and back within their memory")
{
    const auto there_and_back = []<class T>(std::type_identity<T>, i64 pixels, i64 channels, fence side) {
        const dims shape{pixels, channels};
        const placed image(element_of<T>, shape, {channels, 1}, side);
        const placed planes(element_of<T>, shape, {1, pixels}, side);
        const placed again(element_of<T>, shape, {channels, 1}, side);
        unsigned next = 0;
        for (std::byte& value : image.block->bytes()) value = static_cast<std::byte>(next++ % 251);
        const auto wanted = image.read().bytes;
        weft::assign(writable<T>(planes), readable<T>(image));
        REQUIRE((planes.read().bytes == wanted));
        weft::assign(writable<T>(again), readable<T>(planes));
        REQUIRE((again.read().bytes == wanted));

        weft::assign(writable<T>(again), T{});
        weft::stack_into(writable<T>(again), weft::unstack(readable<T>(planes), 1), 1);
        REQUIRE((again.read().bytes == wanted));
    };
    for (i64 channels = 2; channels <= 17; ++channels)
        for (const i64 pixels : {32, 65, 128, 131, 259, 9001})
            for (const fence side : {fence::before, fence::after})
            {
                INFO(pixels << " pixels of " << channels);
                there_and_back(std::type_identity<std::uint8_t>{}, pixels, channels, side);
                there_and_back(std::type_identity<weft::float16>{}, pixels, channels, side);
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
