// A Python module that takes any library's tensors through DLPack, and gives its results back the same way.
#include <type_traits>
#include <utility>
#include <vector>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <weft/interop/dlpack.hpp>
#include <weft/weft.hpp>

namespace py = pybind11;

namespace
{
// In Python a DLPack tensor travels in a capsule. The consumer renames the capsule to say that it has taken over.
template <class Pointer>
constexpr bool is_versioned = std::is_same_v<Pointer, weft::dlpack_ptr>;
template <class Pointer>
constexpr const char* fresh = is_versioned<Pointer> ? "dltensor_versioned" : "dltensor";
template <class Pointer>
constexpr const char* used = is_versioned<Pointer> ? "used_dltensor_versioned" : "used_dltensor";

/// Null if the capsule has been used, or holds the other kind of tensor.
template <class Pointer>
Pointer take_from(PyObject* capsule)
{
    if (PyCapsule_IsValid(capsule, fresh<Pointer>) == 0) return nullptr;
    Pointer tensor(static_cast<typename Pointer::pointer>(PyCapsule_GetPointer(capsule, fresh<Pointer>)));
    PyCapsule_SetName(capsule, used<Pointer>);
    return tensor;
}

template <class Pointer>
py::capsule capsule_of(Pointer tensor)
{
    return py::capsule(tensor.release(), fresh<Pointer>, [](PyObject* capsule) { take_from<Pointer>(capsule); });
}

weft::dlpack_ptr receive(const py::object& tensor)
{
    const py::object capsule = tensor.attr("__dlpack__")(py::arg("max_version") = py::make_tuple(1, 0));
    if (auto versioned = take_from<weft::dlpack_ptr>(capsule.ptr())) return versioned;

    // JAX answers with an unversioned tensor. That cannot say whether it may be written, so it is taken as read-only.
    auto old = take_from<weft::unversioned_dlpack_ptr>(capsule.ptr());
    if (!old) throw py::buffer_error("__dlpack__ gave no unused DLPack capsule");
    return weft::dispatch(weft::dlpack_dtype(old->dl_tensor), [&]<class T>(std::type_identity<T>) {
        return weft::to_dlpack(weft::from_dlpack<const T>(std::move(old)));
    });
}

bool is_read_only(const weft::dlpack_ptr& tensor) { return (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0; }

/// What the `from_dlpack` of NumPy, PyTorch and JAX accept. It can be handed over once.
struct Result
{
    weft::dlpack_ptr tensor;

    py::capsule hand_over(const py::kwargs& request)
    {
        if (!tensor) throw py::buffer_error("this result has been taken already");
        const py::object copy = request.attr("get")("copy");
        if (copy.is(py::bool_(true))) throw py::buffer_error("weft does not copy on request");
        const py::object version = request.attr("get")("max_version");
        if (!version.is_none() && version[py::int_(0)].cast<int>() >= 1) return capsule_of(std::move(tensor));

        // This consumer could not be told that the elements are read-only, so then it gets a copy.
        const bool must_copy = is_read_only(tensor);
        if (must_copy && copy.is(py::bool_(false)))
            throw py::buffer_error("a read-only result needs DLPack 1.0, or a copy");
        return capsule_of(weft::dispatch(weft::dlpack_dtype(tensor->dl_tensor), [&]<class T>(std::type_identity<T>) {
            if (must_copy)
                return weft::to_unversioned_dlpack(weft::eval(weft::from_dlpack<const T>(std::move(tensor))));
            return weft::to_unversioned_dlpack(weft::from_dlpack<T>(std::move(tensor)));
        }));
    }
};

// A view of the caller's own memory, of any element type. The result keeps the input alive.
Result transpose(const py::object& x, const std::vector<int>& permutation)
{
    weft::dlpack_ptr input = receive(x);
    const auto transposed = [&]<class T>(std::type_identity<T>) {
        return Result{weft::to_dlpack(weft::transpose(weft::from_dlpack<T>(std::move(input)), permutation))};
    };

    const bool read_only = is_read_only(input);
    return weft::dispatch(weft::dlpack_dtype(input->dl_tensor), [&]<class T>(std::type_identity<T> type) {
        return read_only ? transposed(std::type_identity<const T>{}) : transposed(type);
    });
}

// A new tensor, which Python comes to own.
Result halve(const py::object& x)
{
    weft::dlpack_ptr input = receive(x);
    const weft::pool_options options{.kernel_shape = {2, 2}, .strides = {2, 2}};
    if (weft::dlpack_dtype(input->dl_tensor) == weft::dtype::bfloat16)
        return {weft::to_dlpack(weft::max_pool(weft::from_dlpack<const weft::bfloat16>(std::move(input)), options))};
    return {weft::to_dlpack(weft::max_pool(weft::from_dlpack<const float>(std::move(input)), options))};
}

// Writes to the caller's memory.
void flip_in_place(const py::object& x)
{
    const auto elements = weft::from_dlpack<float>(receive(x));
    weft::assign(elements, weft::flip(elements));
}
}  // namespace

PYBIND11_MODULE(bridge, module)
{
    py::register_exception<weft::error>(module, "Error", PyExc_ValueError);
    py::class_<Result>(module, "Result")
        .def("__dlpack__", &Result::hand_over)
        .def("__dlpack_device__", [](const Result&) { return py::make_tuple(static_cast<int>(kDLCPU), 0); });
    module.def("transpose", transpose).def("halve", halve).def("flip_in_place", flip_in_place);
}
