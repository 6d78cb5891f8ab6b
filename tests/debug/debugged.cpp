// The variables that check_printers.py has gdb print.
#include <cstdint>
#include <weft/weft.hpp>

void stop_here() {}

int main()
{
    const xt::xarray<float> x{{1, 2, 3}, {4, 5, 6}};
    const auto transposed = weft::transpose(weft::reverse(x, 1));
    const auto& referred = transposed;
    const auto one = weft::select(weft::select(x, 0, 1), 0, 1);
    const weft::view<int> empty;

    const std::uint8_t grey = 65;
    const auto huge = weft::broadcast(weft::wrap(&grey, {1}), {1 << 30, 1 << 30});

    const weft::float16 halves[] = {-1.5, 65504};
    const auto half_view = weft::wrap(halves, {2});
    [[maybe_unused]] const weft::bfloat16 brain = 0.15625;
    const weft::dims many{1, 2, 3, 4, 5, 6, 7, 8, -9};

    const auto source = weft::lazy(x);
    const weft::pipeline<float> centred = source - weft::amax(source, -1, weft::keep_dims);
    stop_here();
    return referred.size() == centred.size() ? 0 : 1;
}
