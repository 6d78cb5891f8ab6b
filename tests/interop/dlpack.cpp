#include <array>
#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <doctest/doctest.h>
#include <weft/interop/dlpack.hpp>
#include <weft/weft.hpp>

#include "refusal.hpp"

namespace
{
/// Another library's 2x3 float tensor, which counts the calls to its deleter.
struct producer
{
    std::array<float, 6> elements{0, 1, 2, 3, 4, 5};
    std::array<std::int64_t, 2> shape{2, 3};
    std::array<std::int64_t, 2> strides{3, 1};
    int deletions = 0;
    DLManagedTensorVersioned managed{
        .version = {1, 0},
        .manager_ctx = &deletions,
        .deleter = [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->manager_ctx); },
        .flags = 0,
        .dl_tensor = {elements.data(), {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape.data(), strides.data(), 0}};
    DLTensor& tensor = managed.dl_tensor;

    template <class T = float>
    weft::view<T> hand_over()
    {
        return weft::from_dlpack<T>(weft::dlpack_ptr(&managed));
    }

    /// A refused tensor has been handed over all the same, so it must have been deleted.
    std::string refusal()
    {
        deletions = 0;
        const std::string text = refusal_from([&] { return hand_over(); });
        CHECK(deletions == 1);
        return text;
    }
};

std::string invalid(const std::string& why) { return "invalid_argument: weft::from_dlpack: " + why; }

template <class T>
void check_type(DLDataTypeCode code, int bits)
{
    T element{};
    const weft::dlpack_ptr exported = weft::to_dlpack(weft::wrap(&element, {1}));
    const DLDataType type = exported->dl_tensor.dtype;
    CHECK(std::array<int, 3>{type.code, type.bits, type.lanes} == std::array<int, 3>{code, bits, 1});
    CHECK(weft::dlpack_dtype(exported->dl_tensor) == weft::dtype_of<T>);
}
}  // namespace

TEST_CASE("from_dlpack views the producer's memory")
{
    producer p;
    SUBCASE("and can write it")
    {
        p.hand_over()(1, 2) = 50;
        CHECK(p.elements[5] == 50);
    }
    SUBCASE("with a byte offset and negative strides")
    {
        p.tensor.byte_offset = 5 * sizeof(float);
        p.strides = {-1, -2};
        const auto x = p.hand_over();
        CHECK(x(0, 0) == 5);
        CHECK(x(1, 2) == 0);
    }
    SUBCASE("as row-major when there are no strides")
    {
        p.tensor.strides = nullptr;
        CHECK(p.hand_over().strides() == weft::dims{3, 1});
    }
    SUBCASE("at rank 0, with no shape")
    {
        p.tensor = {&p.elements[4], {kDLCPU, 0}, 0, {kDLFloat, 32, 1}, nullptr, nullptr, 0};
        CHECK(p.hand_over()() == 4);
    }
    SUBCASE("when it is empty and null")
    {
        p.shape = {0, 3};
        p.tensor.data = nullptr;
        CHECK(p.hand_over().extents() == weft::dims{0, 3});
    }
    SUBCASE("from a later minor version, with no deleter")
    {
        p.managed.version.minor = 99;
        p.managed.deleter = nullptr;
        CHECK(p.hand_over()(1, 0) == 3);
    }
    SUBCASE("on loan, given only the DLTensor")
    {
        CHECK(weft::from_dlpack<const float>(p.tensor).origin() == p.elements.data());
        CHECK(p.deletions == 0);
    }
}

TEST_CASE("the producer's deleter runs once, when the last user has gone")
{
    producer p;
    std::optional row = weft::select(p.hand_over(), 0, 1);
    weft::dlpack_ptr passed_on = weft::to_dlpack(*row);
    row.reset();
    CHECK(p.deletions == 0);
    CHECK(passed_on->dl_tensor.data == &p.elements[3]);
    passed_on.reset();
    CHECK(p.deletions == 1);
}

TEST_CASE("the read-only flag is kept in both directions")
{
    producer p;
    CHECK(weft::to_dlpack(p.hand_over())->flags == 0);
    p.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
    CHECK(weft::to_dlpack(p.hand_over<const float>())->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
    CHECK(p.refusal() == invalid("the tensor is read-only, so ask for a const element type"));

    xt::xarray<float> x{1, 2};
    CHECK(weft::to_dlpack(std::as_const(x))->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
    CHECK(weft::to_dlpack(weft::broadcast(x, {3, 2}))->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
}

TEST_CASE("from_dlpack names a wrong type")
{
    producer p;
    p.tensor.dtype = {kDLBfloat, 16, 1};
    CHECK(p.refusal() == invalid("the tensor holds bfloat16, but float32 was asked for"));
    for (const auto& [type, name] : {std::pair{DLDataType{kDLInt, 4, 1}, "int4"},
                                     {{kDLFloat, 32, 4}, "float32 in 4 lanes"},
                                     {{kDLComplex, 32, 1}, "complex32"},
                                     {{kDLFloat8_e4m3fn, 8, 1}, "float8_e4m3fn"},
                                     {{kDLFloat4_e2m1fn, 4, 1}, "float4_e2m1fn"},
                                     {{200, 8, 1}, "type code 200"}})
    {
        p.tensor.dtype = type;
        CHECK(p.refusal() == invalid("the tensor holds " + std::string(name) + ", which weft has no type for"));
    }
}

TEST_CASE("pinned memory is the host's")
{
    producer p;
    for (const DLDeviceType device : {kDLCUDAHost, kDLROCMHost})
    {
        p.tensor.device = {device, 1};
        CHECK(p.hand_over()(1, 2) == 5);
    }
}

TEST_CASE("an unversioned tensor is owned like any other")
{
    producer p;
    DLManagedTensor old{p.tensor, &p.deletions, [](DLManagedTensor* self) { ++*static_cast<int*>(self->manager_ctx); }};
    std::optional row = weft::select(weft::from_dlpack<float>(weft::unversioned_dlpack_ptr(&old)), 0, 1);
    weft::unversioned_dlpack_ptr passed_on = weft::to_unversioned_dlpack(*row);
    row.reset();
    CHECK(p.deletions == 0);
    const DLTensor& tensor = passed_on->dl_tensor;
    CHECK((tensor.data == &p.elements[3] && tensor.ndim == 1 && tensor.shape[0] == 3 && tensor.strides[0] == 1));
    passed_on.reset();
    CHECK(p.deletions == 1);

    CHECK(refusal_from([&] { return weft::from_dlpack<int>(weft::unversioned_dlpack_ptr(&old)); })
          == invalid("the tensor holds float32, but int32 was asked for"));
    CHECK(p.deletions == 2);
    CHECK(refusal_from([] { return weft::from_dlpack<float>(weft::unversioned_dlpack_ptr{}); })
          == invalid("the tensor is null"));
}

TEST_CASE("read-only elements are not exported without their flag")
{
    const xt::xarray<float> x{1, 2};
    CHECK(refusal_from([&] {
              return weft::to_unversioned_dlpack(x);
          }).starts_with("invalid_argument: weft::to_unversioned_dlpack: the elements are read-only"));
    CHECK(weft::from_dlpack<const float>(weft::to_unversioned_dlpack(weft::eval(x)))(1) == 2);
}

TEST_CASE("from_dlpack names a device that is not the CPU")
{
    producer p;
    for (const auto& [device, name] : {std::pair{kDLCUDA, "CUDA"},
                                       {kDLVulkan, "Vulkan"},
                                       {kDLCUDAManaged, "CUDAManaged"},
                                       {kDLMAIA, "MAIA"},
                                       {DLDeviceType{5}, "device type 5"},
                                       {DLDeviceType{-1}, "device type -1"}})
    {
        p.tensor.device.device_type = device;
        CHECK(p.refusal() == invalid("the tensor is on " + std::string(name) + ", but weft reads only CPU memory"));
    }
}

TEST_CASE("from_dlpack refuses a malformed tensor")
{
    CHECK(refusal_from([] { return weft::from_dlpack<float>(weft::dlpack_ptr{}); }) == invalid("the tensor is null"));

    producer p;
    SUBCASE("version")
    {
        p.managed.version = {2, 1};
        CHECK(p.refusal() == invalid("the tensor is DLPack 2.1, but weft reads 1.x"));
    }
    SUBCASE("rank")
    {
        p.tensor.ndim = -1;
        CHECK(p.refusal() == invalid("rank -1 is not between 0 and 64"));
        p.tensor.ndim = 65;
        CHECK(p.refusal() == "too_large: weft::from_dlpack: rank 65 is not between 0 and 64");
    }
    SUBCASE("shape")
    {
        p.shape = {2, -3};
        CHECK(p.refusal().starts_with("invalid_argument"));
        p.shape = {INT64_MAX, 2};
        CHECK(p.refusal().starts_with("too_large"));
        p.tensor.shape = nullptr;
        CHECK(p.refusal() == invalid("rank 2, but no shape"));
    }
    SUBCASE("strides")
    {
        p.strides = {INT64_MAX, INT64_MIN};
        CHECK(p.refusal().starts_with("too_large"));
    }
    SUBCASE("address")
    {
        p.tensor.byte_offset = 2;
        CHECK(p.refusal() == invalid("float32 elements must be aligned to 4 bytes"));
        p.tensor.byte_offset = UINT64_MAX;
        CHECK(p.refusal() == "too_large: weft::from_dlpack: byte offset 18446744073709551615 leaves the address space");
        p.tensor.byte_offset = 4;
        p.tensor.data = nullptr;
        CHECK(p.refusal().starts_with("invalid_argument"));
    }
}

TEST_CASE("to_dlpack describes a view where it lies")
{
    xt::xarray<float> x{{0, 1, 2}, {3, 4, 5}};
    const weft::dlpack_ptr exported = weft::to_dlpack(weft::reverse(weft::transpose(x), {0}));
    const DLTensor& tensor = exported->dl_tensor;
    CHECK(exported->version.major == 1);
    CHECK(tensor.device.device_type == kDLCPU);
    CHECK(tensor.data == &x(0, 2));
    CHECK(tensor.byte_offset == 0);
    CHECK(weft::dims(tensor.shape, tensor.shape + tensor.ndim) == weft::dims{3, 2});
    CHECK(weft::dims(tensor.strides, tensor.strides + tensor.ndim) == weft::dims{-1, 3});

    CHECK(weft::to_dlpack(weft::slice(x, {1, 1}, {1, 3}))->dl_tensor.data == nullptr);
}

TEST_CASE("to_dlpack takes over a temporary container without copying it")
{
    xt::xarray<float> x{1, 2, 3};
    const float* const elements = x.data();
    const auto back = weft::from_dlpack<float>(weft::to_dlpack(std::move(x)));
    CHECK(back.origin() == elements);
    CHECK(back(2) == 3);
}

TEST_CASE("every element type has DLPack's code and width")
{
    check_type<bool>(kDLBool, 8);
    check_type<std::int8_t>(kDLInt, 8);
    check_type<std::int16_t>(kDLInt, 16);
    check_type<std::int32_t>(kDLInt, 32);
    check_type<std::int64_t>(kDLInt, 64);
    check_type<std::uint8_t>(kDLUInt, 8);
    check_type<std::uint16_t>(kDLUInt, 16);
    check_type<std::uint32_t>(kDLUInt, 32);
    check_type<std::uint64_t>(kDLUInt, 64);
    check_type<weft::float16>(kDLFloat, 16);
    check_type<weft::bfloat16>(kDLBfloat, 16);
    check_type<float>(kDLFloat, 32);
    check_type<double>(kDLFloat, 64);
    check_type<std::complex<float>>(kDLComplex, 64);
    check_type<std::complex<double>>(kDLComplex, 128);
}
