// What the indexing kernels are told: how to read indices and conditions, and what to do with each window.
#pragma once

#include <atomic>

#include "weft/core/options.hpp"
#include "weft/kernel/box/loops.hpp"

namespace weft::kernel
{
/// What a NaN is read as. No other floating-point index saturates this far.
inline constexpr index not_a_number = INT64_MIN;

/// Returns `count` indices that lie `step` bytes apart as a packed list: in place if they are one, or else in `buffer`.
using index_reader = const index* (*)(index* buffer, const byte* first, index step, index count);

struct index_survey
{
    bool has_offender = false;
    index offender = 0;     ///< a value that is not allowed
    bool all_plain = true;  ///< every value is from 0 to the plain limit, and can be used as it is
};

struct indexing_mode
{
    index_reader read;
    bounds outside;
    bool wraps;                            ///< a negative index counts from the end
    bool all_plain;                        ///< every index is known to be inside
    std::atomic<bool>* strayed = nullptr;  ///< if given, it is set when an index has to be clamped
};

/// A 1-D tensor of bool.
struct condition
{
    const byte* origin;
    index step;
    index length;
};

/// Window `i` begins at `windows + i * step`, and in the operand at `operand + places[i] * scale`.
struct window_list
{
    byte* operand;
    byte* windows;
    const index* places;
    index scale;
    index step;
    index count;
    index known;           ///< how many places may be read, to prefetch by: `count` or more
    index span = 0;        ///< places lie in this many bytes from `operand` on, or 0 if that is not known
    index next = 0;        ///< how far `operand` moves for the next list
    bool are_few = false;  ///< so that prefetching would cost more than it saves
    bool ascends = false;  ///< so that the hardware foresees the places
    index period = 0;      ///< if not 0, each place lies `period_step` bytes after the one so many before it
    index period_step = 0;
    const byte* upcoming = nullptr;  ///< the next list's indices, unless they follow these places
    bool is_buffer = false;          ///< the windows are in the cache
    const index* numbers = nullptr;  ///< if given, in place of `i` among the windows; only for rows longer than a line
};

/// A window is rows of contiguous bytes. The rows' step 0 is the operand's, step 1 the windows'.
struct window_rows
{
    loop<2> rows;
    index bytes;
};

using window_kernel = function_ref<void(const window_list&, const window_rows&)>;
}  // namespace weft::kernel
