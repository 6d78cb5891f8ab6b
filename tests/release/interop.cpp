// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// The public names of the optional headers. The build defines WEFT_HAS_X for each library that it finds.

#include <weft/interop/mdspan.hpp>
#include <weft/weft.hpp>

#include <array>
#include <cstddef>

#include <doctest/doctest.h>

#if defined(WEFT_HAS_DLPACK)
#include <weft/interop/dlpack.hpp>

TEST_CASE("0.1.0: DLPack")
{
    xt::xarray<float> x{{1, 2, 3}, {4, 5, 6}};
    weft::dlpack_ptr exported = weft::to_dlpack(x);
    CHECK(weft::dlpack_dtype(exported->dl_tensor) == weft::dtype::float32);
    CHECK(weft::from_dlpack<float>(exported->dl_tensor).origin() == x.data());

    DLManagedTensorVersioned* const managed = exported.release();
    CHECK(weft::from_dlpack<const float>(weft::dlpack_ptr(managed))(1, 2) == 6);
    CHECK(weft::from_dlpack<float>(weft::to_dlpack(xt::xarray<float>{7, 8}))(1) == 8);
    CHECK_THROWS_AS(static_cast<void>(weft::from_dlpack<float>(nullptr)), weft::error);
}

TEST_CASE("0.1.0: DLPack's read-only flag")
{
    const xt::xarray<float> x{1, 2};
    CHECK((weft::to_dlpack(x)->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0);
    CHECK(weft::from_dlpack<const float>(weft::to_dlpack(x)).origin() == x.data());
    CHECK_THROWS_AS(static_cast<void>(weft::from_dlpack<float>(weft::to_dlpack(x))), weft::error);
    CHECK_THROWS_AS(static_cast<void>(weft::to_unversioned_dlpack(x)), weft::error);
}

TEST_CASE("0.1.0: unversioned DLPack")
{
    xt::xarray<float> x{1, 2};
    weft::unversioned_dlpack_ptr exported = weft::to_unversioned_dlpack(x);
    DLManagedTensor* const managed = exported.release();
    CHECK(weft::from_dlpack<float>(weft::unversioned_dlpack_ptr(managed)).origin() == x.data());
    CHECK(weft::from_dlpack<const float>(weft::to_unversioned_dlpack(weft::eval(x)))(1) == 2);
}
#endif

#if defined(WEFT_HAS_MDSPAN)
#include <experimental/mdspan>

TEST_CASE("0.1.0: mdspan")
{
    namespace md = std::experimental;
    xt::xarray<float> x{{1, 2, 3}, {4, 5, 6}};
    const auto rows = weft::to_mdspan<md::mdspan<float, md::dextents<int, 2>>>(x);
    const auto columns =
        weft::to_mdspan<md::mdspan<const float, md::dextents<int, 2>, md::layout_stride>>(weft::transpose(x));
    CHECK((rows.data_handle() == x.data() && rows.extent(1) == 3));
    CHECK((columns.stride(0) == 1 && columns.stride(1) == 3));
    CHECK(weft::from_mdspan(columns)(2, 1) == 6);
}
#endif

#if defined(WEFT_HAS_OPENMP) || defined(WEFT_HAS_TBB)
namespace
{
template <weft::executor Executor>
bool runs_every_task(const Executor& runner)
{
    std::array<int, 3> runs{};
    runner.parallel_for(runs.size(), [&](std::size_t i) { ++runs[i]; });
    const weft::parallel_scope scope{runner};
    return runner.concurrency() >= 1 && runs == std::array{1, 1, 1};
}
}  // namespace
#endif

#if defined(WEFT_HAS_OPENMP)
#include <weft/interop/openmp.hpp>

TEST_CASE("0.1.0: OpenMP")
{
    CHECK(runs_every_task(weft::openmp_executor{}));
    CHECK(weft::openmp_executor{2}.concurrency() == 2);
}
#endif

#if defined(WEFT_HAS_TBB)
#include <weft/interop/tbb.hpp>

TEST_CASE("0.1.0: oneTBB") { CHECK(runs_every_task(weft::tbb_executor{})); }
#endif
