// Tensors to and from other libraries through DLPack, versioned or not, without copies.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <dlpack/dlpack.h>

#include "weft/core/dtype.hpp"
#include "weft/ops/borrowing.hpp"

namespace weft
{
namespace detail
{
struct dlpack_deleter
{
    template <class Managed>
    void operator()(Managed* tensor) const noexcept
    {
        if (tensor->deleter != nullptr) tensor->deleter(tensor);
    }
};
}  // namespace detail

/// Owns a DLPack tensor. Make one from the pointer that a producer gives, and `release()` it to a consumer.
using dlpack_ptr = std::unique_ptr<DLManagedTensorVersioned, detail::dlpack_deleter>;

/// The same for the tensor of DLPack before 1.0, which has no version and no read-only flag.
using unversioned_dlpack_ptr = std::unique_ptr<DLManagedTensor, detail::dlpack_deleter>;

namespace detail
{
template <class T>
constexpr DLDataType dlpack_type() noexcept
{
    DLDataTypeCode code = kDLFloat;
    if constexpr (std::is_same_v<T, bool>) code = kDLBool;
    else if constexpr (std::is_integral_v<T>) code = std::is_signed_v<T> ? kDLInt : kDLUInt;
    else if constexpr (std::is_same_v<T, bfloat16>) code = kDLBfloat;
    else if constexpr (complex<T>) code = kDLComplex;
    else static_assert(floating<T>, "weft: DLPack has no code for this element type");
    return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * sizeof(T)), 1};
}

// These tables go by number, because each DLPack release has added enumerators that the one before it lacks.
inline std::string dlpack_name(DLDataType type)
{
    constexpr std::string_view sized[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
    constexpr std::string_view narrow[] = {"float8_e3m4",     "float8_e4m3",   "float8_e4m3b11fnuz", "float8_e4m3fn",
                                           "float8_e4m3fnuz", "float8_e5m2",   "float8_e5m2fnuz",    "float8_e8m0fnu",
                                           "float6_e2m3fn",   "float6_e3m2fn", "float4_e2m1fn"};
    const std::size_t code = type.code;
    std::string name = "type code " + std::to_string(code);
    if (code < std::size(sized)) name = std::string(sized[code]) + std::to_string(type.bits);
    else if (code - std::size(sized) < std::size(narrow)) name = narrow[code - std::size(sized)];
    return type.lanes == 1 ? name : name + " in " + std::to_string(type.lanes) + " lanes";
}

inline std::string dlpack_name(DLDevice device)
{
    constexpr std::string_view names[] = {
        "",     "CPU",      "CUDA",   "CUDAHost",    "OpenCL", "",       "",        "Vulkan", "Metal", "VPI",
        "ROCM", "ROCMHost", "ExtDev", "CUDAManaged", "OneAPI", "WebGPU", "Hexagon", "MAIA",   "Trn"};
    const auto type = static_cast<std::size_t>(device.device_type);
    const bool known = type < std::size(names) && !names[type].empty();
    return known ? std::string(names[type]) : "device type " + std::to_string(static_cast<int>(device.device_type));
}

/// Pinned memory is the host's own, locked in place so that a GPU can reach it too.
constexpr bool is_host_memory(DLDevice device) noexcept
{
    return device.device_type == kDLCPU || device.device_type == kDLCUDAHost || device.device_type == kDLROCMHost;
}

template <class T>
view<T> dlpack_view(const DLTensor& tensor, dtype found, std::shared_ptr<const void> owner)
{
    constexpr std::string_view op = "from_dlpack";
    constexpr auto invalid = error_kind::invalid_argument;
    if (!is_host_memory(tensor.device))
        refuse(invalid, op, "the tensor is on {}, but weft reads only CPU memory", {dlpack_name(tensor.device)});
    if (found != dtype_of<T>)
        refuse(invalid, op, "the tensor holds {}, but {} was asked for", {to_string(found), to_string(dtype_of<T>)});
    if (static_cast<std::size_t>(tensor.ndim) > max_rank)
        refuse(tensor.ndim < 0 ? invalid : error_kind::too_large, op, "rank {} is not between 0 and {}",
               {tensor.ndim, max_rank});
    if (tensor.ndim > 0 && tensor.shape == nullptr) refuse(invalid, op, "rank {}, but no shape", {tensor.ndim});

    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(tensor.data);
    if (tensor.byte_offset > UINTPTR_MAX - address)
        refuse(error_kind::too_large, op, "byte offset {} leaves the address space",
               {std::to_string(tensor.byte_offset)});
    if ((address + tensor.byte_offset) % alignof(T) != 0)
        refuse(invalid, op, "{} elements must be aligned to {} bytes", {to_string(found), alignof(T)});

    auto* const bytes = static_cast<std::byte*>(tensor.data);
    T* const origin = bytes == nullptr ? nullptr : reinterpret_cast<T*>(bytes + tensor.byte_offset);
    const dims shape(tensor.shape, tensor.shape + tensor.ndim);

    checker check{"from_dlpack"};
    check.shape(shape);

    // Before DLPack 1.2, absent strides meant row-major.
    const dims strides =
        tensor.strides == nullptr ? row_major_strides(shape) : dims(tensor.strides, tensor.strides + tensor.ndim);
    return detail::view_at(check, origin, shape, strides, std::move(owner));
}

/// An exported tensor, with everything that it points to.
template <class Managed>
struct dlpack_export
{
    dims shape;
    dims strides;
    std::shared_ptr<const void> owner;
    Managed managed{};
};

template <class Managed, class T>
std::unique_ptr<Managed, dlpack_deleter> export_view(const view<T>& x)
{
    using element = std::remove_const_t<T>;
    auto* const held = new dlpack_export<Managed>{x.extents(), x.strides(), x.owner()};
    Managed& managed = held->managed;
    managed.manager_ctx = held;
    managed.deleter = [](Managed* self) { delete static_cast<dlpack_export<Managed>*>(self->manager_ctx); };
    managed.dl_tensor = {.data = x.size() == 0 ? nullptr : const_cast<element*>(x.origin()),
                         .device = {kDLCPU, 0},
                         .ndim = static_cast<std::int32_t>(x.dimension()),
                         .dtype = dlpack_type<element>(),
                         .shape = held->shape.data(),
                         .strides = held->strides.data(),
                         .byte_offset = 0};
    if constexpr (std::same_as<Managed, DLManagedTensorVersioned>)
    {
        managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
        managed.flags = std::is_const_v<T> ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
    }
    return std::unique_ptr<Managed, dlpack_deleter>(&managed);
}
}  // namespace detail

/// The element type of `tensor`, for `weft::dispatch`. A type that weft lacks is refused.
[[nodiscard]] inline dtype dlpack_dtype(const DLTensor& tensor)
{
    const DLDataType given = tensor.dtype;
    for (int tag = 0; tag <= static_cast<int>(dtype::complex128); ++tag)
    {
        const auto type = static_cast<dtype>(tag);
        const auto known =
            weft::dispatch(type, []<class T>(std::type_identity<T>) { return detail::dlpack_type<T>(); });
        if (given.code == known.code && given.bits == known.bits && given.lanes == known.lanes) return type;
    }
    detail::refuse(error_kind::invalid_argument, "from_dlpack", "the tensor holds {}, which weft has no type for",
                   {detail::dlpack_name(given)});
}

/// A view that borrows `tensor`'s memory.
template <class T>
[[nodiscard]] view<T> from_dlpack(const DLTensor& tensor)
{
    return detail::dlpack_view<T>(tensor, weft::dlpack_dtype(tensor), nullptr);
}

/// A view that owns `tensor`: the producer's deleter runs when the last view of it goes, or at once on a refusal.
/// A read-only tensor needs a const `T`.
///
///     auto x = weft::from_dlpack<const float>(weft::dlpack_ptr(managed));
template <class T>
[[nodiscard]] view<T> from_dlpack(dlpack_ptr tensor)
{
    constexpr std::string_view op = "from_dlpack";
    constexpr auto invalid = error_kind::invalid_argument;
    if (!tensor) detail::refuse(invalid, op, "the tensor is null");

    // Under another major version, no field but the version and the deleter may be read.
    if (tensor->version.major != DLPACK_MAJOR_VERSION)
        detail::refuse(invalid, op, "the tensor is DLPack {}.{}, but weft reads {}.x",
                       {tensor->version.major, tensor->version.minor, DLPACK_MAJOR_VERSION});
    if (!std::is_const_v<T> && (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0)
        detail::refuse(invalid, op, "the tensor is read-only, so ask for a const element type");

    const DLTensor& described = tensor->dl_tensor;
    return detail::dlpack_view<T>(described, weft::dlpack_dtype(described), std::move(tensor));
}

/// The same for an unversioned tensor. Nothing in it says whether it may be written, so if in doubt ask for a const
/// `T`.
template <class T, std::same_as<unversioned_dlpack_ptr> Pointer>
[[nodiscard]] view<T> from_dlpack(Pointer tensor)
{
    if (!tensor) detail::refuse(error_kind::invalid_argument, "from_dlpack", "the tensor is null");
    const DLTensor& described = tensor->dl_tensor;
    return detail::dlpack_view<T>(described, weft::dlpack_dtype(described), std::move(tensor));
}

inline namespace WEFT_ISA
{
/// Describes `x` to another library. Like any view, the result shares ownership of a temporary container or of an
/// owning view's elements, and borrows a named container. Const elements are marked read-only.
template <tensor X>
[[nodiscard]] dlpack_ptr to_dlpack(X&& x)
{
    return detail::export_view<DLManagedTensorVersioned>(weft::as_view(std::forward<X>(x)));
}

/// The same for a consumer that takes only the unversioned tensor. Const elements are refused, as it could not be told
/// to leave them alone.
template <tensor X>
[[nodiscard]] unversioned_dlpack_ptr to_unversioned_dlpack([[maybe_unused]] X&& x)
{
    if constexpr (std::is_const_v<typename detail::viewed<X>::type>)
        detail::refuse(
            error_kind::invalid_argument, "to_unversioned_dlpack",
            "the elements are read-only, which an unversioned tensor cannot say; export a copy from weft::eval");
    else return detail::export_view<DLManagedTensor>(weft::as_view(std::forward<X>(x)));
}

WEFT_BORROWING_TWIN(to_dlpack, (), ())
WEFT_BORROWING_TWIN(to_unversioned_dlpack, (), ())
}  // namespace WEFT_ISA
}  // namespace weft
