// Tutorial 7: column-major complex tensors, as Fortran, BLAS and tensor-network codes keep them.
#include <complex>
#include <cstddef>
#include <vector>

#include <weft/weft.hpp>
#include <xtensor/misc/xcomplex.hpp>

#include "support/check.hpp"

namespace
{
using Complex = std::complex<double>;
using FortranArray = xt::xarray<Complex, xt::layout_type::column_major>;

// A contraction is done as a matrix product: permute the summed axes to the end, then see the tensor as a matrix.
void prepare_a_contraction()
{
    // An array A(2, 3, 4) that Fortran filled. In column-major order the first axis has stride 1.
    std::vector<Complex> memory(24);
    for (std::size_t i = 0; i < memory.size(); ++i) memory[i] = {static_cast<double>(i), -1};
    const auto a = weft::wrap(memory.data(), {2, 3, 4}, {1, 2, 6});

    // B(k, i, j) = A(i, j, k). Axes mean the same in any layout; the destination decides the order in memory.
    const FortranArray b = weft::permute_dims(a, {2, 0, 1});
    check(b(3, 1, 2) == a(1, 2, 3), "the axes are permuted");
    check(b.data()[1] == memory[6], "the result is column-major: its first axis varies fastest");

    // Merging k and i in Fortran's order gives the 8x3 matrix that zgemm wants. reshape_view refuses to copy.
    const auto matrix = weft::reshape_view(b, {8, 3}, weft::order::column_major);
    check(matrix.origin() == b.data() && matrix.strides() == weft::dims{1, 8}, "the matrix has leading dimension 8");
    check(matrix(3 + 4 * 1, 2) == b(3, 1, 2), "its row is k + 4 i");
}

// The state of n qubits is a tensor of n axes of extent 2. In column-major order, axis q is bit q of the position in
// memory, and gates that only move amplitudes are views.
void permute_qubits()
{
    std::vector<Complex> amplitudes(1024);
    amplitudes[0b00'0000'0001] = {0.6, 0};
    amplitudes[0b10'0000'0011] = {0, 0.8};
    const auto state =
        weft::reshape_view(weft::wrap(amplitudes.data(), {1024}), weft::dims::filled(10, 2), weft::order::column_major);

    // The source of an assignment may be its own destination, permuted.
    weft::assign(state, weft::swapaxes(state, 0, 4));
    check(amplitudes[0b00'0001'0000] == Complex{0.6, 0}, "SWAP exchanges bits 0 and 4");

    const auto where_bit_9_is_set = weft::select(state, 9, 1);
    weft::assign(where_bit_9_is_set, weft::reverse(where_bit_9_is_set, {1}));
    check(amplitudes[0b10'0001'0000] == Complex{0, 0.8}, "CNOT flips bit 1 where bit 9 is set");
    check(amplitudes[0b00'0001'0000] == Complex{0.6, 0}, "and leaves the other half alone");
}

void conjugate_transpose()
{
    const FortranArray u{{Complex{1, 2}, Complex{3, 4}}, {Complex{5, 6}, Complex{7, 8}}};
    const FortranArray adjoint = xt::conj(weft::transpose(u));
    check(adjoint(0, 1) == Complex{5, -6} && adjoint(1, 0) == Complex{3, -4}, "the adjoint takes one pass");
}
}  // namespace

int main()
{
    prepare_a_contraction();
    permute_qubits();
    conjugate_transpose();
}
