// What every operation promises about memory that is not there.
#include "support/allocations.hpp"
#include "support/stack.hpp"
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

TEST_CASE("elements of 3, 6 and 12 bytes are whole at every row length up to three of the widest vectors")
{
    for (const drive::named& operation : drive::writing)
        for (const int width : {3, 6, 12})
        {
            INFO(std::string(operation.name) << " with elements of " << width);
            int matched = 0;
            for (int length = 1; length * width <= 3 * 64; ++length)
                matched += run_trials(operation.run,
                                      {.bytes = 2048, .last_extent = length, .width = to_size(width), .fenced = true},
                                      4, 100 * length)
                               .matched;
            CHECK(matched > 30);
        }
}

TEST_CASE("every element of an odd size gets its update, whatever the row's length")
{
    const auto add_to_row = []<class T>(T one, i64 length) {
        const auto x = writable_with<T>({2, length});
        weft::put_inplace(x, {0}, one, 0, weft::combine::add);
        for (i64 i = 0; i < length; ++i) REQUIRE((x(0, i).blue == 1 && x(1, i).blue == 0));
    };
    for (i64 length = 1; length <= 64; ++length)
    {
        add_to_row(rgb{1, 1, 1}, length);
        add_to_row(rgb16{1, 1, 1}, length);
        add_to_row(rgb32{1, 1, 1}, length);
    }
}

constexpr std::size_t stack_limit = 32 << 10;

TEST_CASE("no call takes more than 32 KiB of stack" * doctest::skip(!can_measure_stack))
{
    for (const drive::named& operation : drive::writing)
    {
        INFO(std::string(operation.name));
        run_trials(operation.run, {.bytes = 65536}, 40);  // the first use of a shared library's function takes more
        const std::size_t deepest =
            run_trials(operation.run, {.bytes = 65536, .watching_stack = true}, 200).deepest_stack;
        CHECK(deepest > 0);
        CHECK(deepest <= stack_limit);
    }
}

TEST_CASE("nor does an expression of many transposed operands" * doctest::skip(!can_measure_stack))
{
    const auto x = weft::transpose(counting({256, 256}));
    const auto out = writable_with<float>({256, 256});
    const auto five = x + x + x + x + x;
    const auto thirty = five + five + five + five + five + five;
    CHECK(stack_used_by([&] { weft::assign(out, five); }) <= stack_limit);
    CHECK(stack_used_by([&] { weft::assign(out, thirty); }) <= stack_limit);
    CHECK(out(1, 0) == 60);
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

TEST_CASE("no small call into a destination allocates, not even a thread's first")
{
    for (const drive::named& operation : drive::writing)
    {
        INFO(std::string(operation.name));
        CHECK(run_trials(operation.run, {.bytes = 2048, .first_calls = true}, 200).first_calls > 50);
    }
}

TEST_CASE("nor does one whose inputs are element-wise expressions")
{
    const auto x = counting({4});
    const auto out = writable_with<float>({8});
    CHECK(bytes_allocated_by([&] { weft::concatenate_into(out, {x + x, -x}, 0); }) == 0);
    CHECK(text_of(out) == "[8] 2 4 6 8 -1 -2 -3 -4");
    CHECK(bytes_allocated_by([&] { weft::compress_into(out, x, x > 2.0F); }) == 0);
    CHECK(text_of(out) == "[8] 3 4 6 8 -1 -2 -3 -4");
}

TEST_CASE("a view of six axes allocates only for xtensor's form of its shape")
{
    const auto x = counting({2, 3, 2, 2, 1, 4});
    const auto out = writable_with<float>({4, 1, 2, 2, 3, 2});
    CHECK(bytes_allocated_by([&] { weft::assign(out, weft::transpose(x) * 2.0F + out); }) == 0);
    auto seen = weft::transpose(x);
    const auto& shape = seen.shape();
    CHECK(dims(shape) == out.extents());
    seen = x;
    CHECK(dims(shape) == x.extents());
    CHECK(&shape == &seen.shape());
}

TEST_CASE("calls allocate nothing in as much lent memory as a dry run wanted, at any address")
{
    const auto x = counting({300, 300});
    const auto out = writable_with<float>({300, 300});
    const auto calls = [&] {
        weft::assign(out, weft::transpose(x) + x);
        weft::assign(out, weft::transpose(out));
    };
    i64 wanted = 0;
    {
        const weft::kernel::lent_memory none(nullptr, 0);
        CHECK(bytes_allocated_by(calls) > out.size() * sizeof(float));
        wanted = none.wanted();
    }
    std::vector<std::byte> memory(to_size(wanted) + 64);
    for (const int shift : {0, 1, 17, 63})
    {
        const weft::kernel::lent_memory enough(memory.data() + shift, wanted);
        CHECK(bytes_allocated_by(calls) == 0);
        CHECK(enough.wanted() == wanted);
    }
    CHECK(out(1, 0) == 303);
}

TEST_CASE("a thread that once found every reserve taken gets one when they are free again")
{
    const auto take_scratch = [] { const weft::kernel::scratch memory(100); };
    for (weft::kernel::reserve& each : weft::kernel::reserves) each.is_taken = true;
    CHECK(bytes_allocated_by(take_scratch) > 0);
    for (weft::kernel::reserve& each : weft::kernel::reserves) each.is_taken = false;
    CHECK(bytes_allocated_by(take_scratch) == 0);
}

TEST_CASE("scratch may be given back in any order, and its room is used again")
{
    using weft::kernel::scratch;
    const weft::kernel::lent_memory none(nullptr, 0);
    const scratch lasting(100);
    i64 after_one_turn = 0;
    for (int turn = 0; turn < 3; ++turn)
    {
        scratch first(1000);
        const scratch second(1000);
        first = scratch();
        if (turn == 0) after_one_turn = none.wanted();
    }
    CHECK(after_one_turn > 2100);
    CHECK(none.wanted() == after_one_turn);
}

TEST_SUITE_END();
}  // namespace support
