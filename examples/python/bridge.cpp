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
constexpr const char* fresh = "dltensor_versioned";
constexpr const char* used = "used_dltensor_versioned";

weft::dlpack_ptr receive(const py::object& tensor)
{
    py::capsule capsule = tensor.attr("__dlpack__")(py::arg("max_version") = py::make_tuple(1, 0));
    auto* const managed = static_cast<DLManagedTensorVersioned*>(PyCapsule_GetPointer(capsule.ptr(), fresh));
    if (managed == nullptr) throw py::error_already_set();
    capsule.set_name(used);
    return weft::dlpack_ptr(managed);
}

void delete_if_unused(PyObject* capsule)
{
    if (PyCapsule_IsValid(capsule, fresh) != 0)
        weft::dlpack_ptr::deleter_type{}(static_cast<DLManagedTensorVersioned*>(PyCapsule_GetPointer(capsule, fresh)));
}

/// What `numpy.from_dlpack` and `torch.from_dlpack` accept. It can be handed over once.
struct Result
{
    weft::dlpack_ptr tensor;

    py::capsule hand_over(const py::kwargs& request)
    {
        if (!tensor) throw py::buffer_error("this result has been taken already");
        if (request.attr("get")("max_version").is_none()) throw py::buffer_error("weft needs DLPack 1.0 or later");
        if (request.attr("get")("copy").is(py::bool_(true))) throw py::buffer_error("weft exports without copying");
        return py::capsule(tensor.release(), fresh, delete_if_unused);
    }
};

// A view of the caller's own memory, of any element type. The result keeps the input alive.
Result transpose(const py::object& x, const std::vector<int>& permutation)
{
    weft::dlpack_ptr input = receive(x);
    const auto transposed = [&]<class T>(std::type_identity<T>) {
        return Result{weft::to_dlpack(weft::transpose(weft::from_dlpack<T>(std::move(input)), permutation))};
    };

    const bool read_only = (input->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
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
