// The strategies of resize/.
#include <weft/infer/resize.hpp>
#include <weft/kernel/kernels.hpp>

#include "strategies/forcing.hpp"

namespace support
{
namespace
{
using weft::detail::resize_filter;

/// An interleaved image, whose rows shrink or grow.
template <class T, resize_filter Filter>
std::optional<kernel::resize_strategy> try_resampling(trial& t, kernel::steering<kernel::resize_strategy> steer)
{
    using enum resize_filter;
    const element& type = element_of<T>;
    const dims shape{2, t.among<i64>({1, 2, 3, 4, 19, 70}), t.between(2, 20), t.between(2, 90)};
    const dims sizes{t.between(1, 30), shape[3] + t.among<i64>({1 - shape[3], -shape[3] / 3, 1, 77})};
    const placed x(type, shape, dense_strides(shape, {0, 2, 3, 1}), fence::after);
    x.write(random_tensor(t, type, shape, type.is_integer ? content::bits : content::whole));

    weft::detail::checker check{"resize"};
    weft::detail::resize_geometry geometry;
    const tensor want = [&] {
        if constexpr (Filter == mean || Filter == maximum)
        {
            adapted(check, geometry, shape, sizes, Filter);
            return (Filter == mean ? reference::adaptive_average_pool : reference::adaptive_max_pool)(x.read(), sizes);
        }
        else
        {
            const weft::resize_options options{.sizes = sizes,
                                               .axes = {2, 3},
                                               .mode = static_cast<weft::resize_mode>(Filter),
                                               .antialias = Filter != nearest && t.one_in(3)};
            resized(check, geometry, shape, options);
            return reference::resize(x.read(), options);
        }
    }();

    const placed out(type, want.shape, dense_strides(want.shape, {0, 2, 3, 1}), fence::after);
    const auto ran = [&] {
        if constexpr (Filter == nearest) return kernel::resize_nearest_by<>;
        else if constexpr (Filter == mean) return kernel::adaptive_average_pool_by<T>;
        else if constexpr (Filter == maximum) return kernel::adaptive_max_pool_by<T>;
        else return kernel::interpolate_by<T>;
    }()(steer, box_of(out), box_of(x), geometry);
    t.check_equal(out.read(), want, Filter == nearest || Filter == maximum ? match::values : match::resampling);
    return ran;
}
}  // namespace

TEST_CASE("every strategy of resizing matches the definition")
{
    using enum kernel::resize_strategy;
    using enum resize_filter;
    using std::uint8_t;
    force_each({element_by_element, tiles}, try_resampling<float, cubic>, 40);
    force_each({element_by_element, tiles}, try_resampling<float, mean>, 40);
    force_each({element_by_element, tiles}, try_resampling<uint8_t, maximum>, 40);
    force_each({element_by_element, tiles, fixed_point_tiles}, try_resampling<uint8_t, linear>, 40);
    force_each({fixed_point_tiles}, try_resampling<uint8_t, cubic>, 40);
    force_each({picked_rows}, try_resampling<uint8_t, nearest>, 40);
    if (kernel::byte_shuffle::moves_bytes) force_each({shuffled_rows}, try_resampling<uint8_t, nearest>, 20);
}
}  // namespace support
