// Built with -fno-exceptions -fno-rtti. With no argument it checks a pool and then a handler of its own; with one, it
// leaves a refusal to the default handler, which prints the message and aborts.
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <weft/weft.hpp>

namespace
{
void expect_refusal(const weft::error& refusal)
{
    std::puts(refusal.what());
    std::exit(refusal.kind() == weft::error_kind::index_out_of_range && refusal.op() == "take" ? EXIT_SUCCESS
                                                                                               : EXIT_FAILURE);
}

void report_abort(int /*signal*/)
{
    std::fputs("aborted\n", stderr);
    std::_Exit(EXIT_SUCCESS);
}
}  // namespace

int main(int argc, char** /*argv*/)
{
    const xt::xarray<float> x{{{1, 4}, {3, 2}}};
    const float maxima[] = {6, 8};
    const auto want = weft::wrap(maxima, {1, 2, 1});
    if (weft::max_pool(weft::flip(x) * 2.0F, {.kernel_shape = {2}}) != want || weft::infer::transpose({2, 2}, {0, 0}))
        return EXIT_FAILURE;

    if (argc > 1) std::signal(SIGABRT, report_abort);
    else weft::set_error_handler(expect_refusal);
    static_cast<void>(weft::take(x, {2}, 1));
    return EXIT_FAILURE;
}
