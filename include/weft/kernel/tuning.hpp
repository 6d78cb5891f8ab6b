// The thresholds that choose strategies and size tiles, with what each trades. They change results only by rounding.
#pragma once

#include "weft/core/arithmetic.hpp"

namespace weft::kernel::tuning
{
using detail::index;

// The machine. Each figure is the least that current processors offer to one core.

inline constexpr index cache_line = 64;
inline constexpr index page = 4 << 10;
inline constexpr index first_level_cache = 32 << 10;
inline constexpr index second_level_cache = 256 << 10;
inline constexpr index last_level_cache = 8 << 20;
inline constexpr index cache_ways = 8;

/// Steps shorter than this share cache lines, or the hardware's prefetches.
inline constexpr index near_step = 4 * cache_line;

/// How far ahead of a run of stores its lines are asked for. Some processors wait for the lines that stores miss one at
/// a time, but fetch many at once on request.
inline constexpr index store_lead = 16 * cache_line;

/// The same for a run of loads that has little else to do, and would outpace the hardware's own requests.
inline constexpr index load_lead = 32 * cache_line;

/// The shortest run of memory that a slab or a worker should have to itself. Shorter ones share their end lines.
inline constexpr index private_run = 8 * cache_line;

/// What may be read again and again while other data streams past it.
inline constexpr index resident_strip = first_level_cache / 4;

/// A tile that one pass writes and the next one reads.
inline constexpr index resident_tile = first_level_cache / 2;

// Working memory

/// So many threads at a time can each have this much scratch without allocating. It is static, and mostly untouched.
inline constexpr unsigned reserve_count = 32;
inline constexpr index reserve_bytes = 4 * second_level_cache;

// Small jobs

/// A job that moves no more than this is done by a general loop before a plan for it could be made, unless that takes
/// more than so many separate moves.
inline constexpr index unplanned_bytes = resident_strip;
inline constexpr index unplanned_moves = 384;

/// The same for the windows of a gather or scatter, and the rows of a pool.
inline constexpr index unplanned_windows = 128;
inline constexpr index unplanned_rows = 64;

/// The same for all that the stages of a pipeline read.
inline constexpr index small_pipeline = second_level_cache / 2;

// Copying

/// Below this many elements, moving them one by one is done before a better way is found.
inline constexpr index few_elements = 64;

/// Elements of one row that are moved before the next row's, while the cache lines that the rows share are at hand.
inline constexpr index element_strip = 32;

/// An inner loop shorter than the first figure trades places with rows that number more than the second.
inline constexpr index short_loop = 4;
inline constexpr index many_rows = 8;

/// From this many vectors on, memcpy repays its call and its choice of method.
inline constexpr index memcpy_vectors = 32;

/// The same in bytes for the elements of a planned copy, whose own loop aligns its stores from the second figure on.
inline constexpr index memcpy_run = 2 * page;
inline constexpr index aligned_run = 4 * cache_line;

/// From this length on, doubling a row by memcpy beats moving its elements.
inline constexpr index replicated_row = 1 << 10;

/// A pattern with up to this many loads for each vector keeps its tables in registers. Up to the second figure it also
/// beats the shuffles that transpose, which use all that they load.
inline constexpr index quick_pattern_loads = 4;
inline constexpr index transposing_pattern_loads = 2;

/// Without masks, a pattern moves the ends of each row singly, which shorter rows do not repay. From the second figure
/// on it also beats shuffling them as many short rows, since it stores in order.
inline constexpr index least_pattern_row = cache_line;
inline constexpr index long_pattern_row = 16 * cache_line;

/// The run of each box in a transposed tile. Tiles from main memory take twice that, and smaller tiles are repeated.
inline constexpr index transposed_run = 4 * cache_line;
inline constexpr index least_transposed_tile = 16 * cache_line;

/// A tile whose shorter run has this many bytes is quicker in blocks than as a pattern.
inline constexpr index short_block_run = 4;

/// A transposed target of this size is stored round the caches, which it would not stay in.
inline constexpr index streamed_target = 2 * last_level_cache;

/// Shuffling short rows pays if eight single moves take at most so many loads, and repays its tables from that many
/// rows.
inline constexpr index shuffled_loads = 6;
inline constexpr index shuffled_copy_rows = 64;

// Assembly

/// From this many rows on, interleaving narrow parts in one pass repays its tables.
inline constexpr index interleaved_rows = 64;

/// A pattern that joins narrow parts takes at most this many loads for each vector.
inline constexpr index interleaved_parts = 8;

/// Boxes that are copied slab by slab together. More take fewer passes over the target, and more plans.
inline constexpr index batched_boxes = 16;

/// A slab of a concatenation has a strip for each part, so that reaching one costs little, up to this many.
inline constexpr index joined_strips = second_level_cache / 2 / resident_strip;

// Element-wise expressions

/// Rows shorter than this many blocks are joined into longer ones, at the price of staging more operands.
inline constexpr index short_row_blocks = 2;

/// The rows in a tile of an expression with a transposed operand.
inline constexpr index transpose_tile = 64;

/// Maths functions take a row this many elements at a time. Longer strips make fewer calls, but leave memory idle for
/// longer while they are computed. All of an expression's buffers take no more than the second figure.
inline constexpr index math_strip = 512;
inline constexpr index math_buffers = 4 << 10;

/// Vectors that go through the exponential together. More hide its steps' delays, until they overflow the registers.
inline constexpr std::size_t math_vectors = 4;

/// An expression's later maths functions are called for each element, since each stage needs a block of stack.
inline constexpr std::size_t math_stages = 16;

// Indexing

/// Indices are turned into places this many at a time, which then stay in the first-level cache.
inline constexpr index index_chunk = resident_tile / detail::width_of<index>;

/// The same where they are added to a table of bases, which is a second list to keep there.
inline constexpr index joined_indices = index_chunk / 2;

/// From this length on, a line of indices that are places as they stand is not joined with the next.
inline constexpr index long_index_line = 128;

/// A short list that serves many rows is repeated up to this length, on the stack.
inline constexpr index repeated_places = 256;

/// Indices that are only checked, or that a condition gives, come in chunks that fit on the stack.
inline constexpr index local_chunk = page / detail::width_of<index>;

/// Of each window, at most `prefetched_window` bytes are asked for, so far ahead that `lines_in_flight` are on the way.
inline constexpr index prefetched_window = 16 * cache_line;
inline constexpr index lines_in_flight = 48;
inline constexpr index most_windows_ahead = 32;

/// From this size on, windows repay every worker's reading all the indices to find its own.
inline constexpr index owned_window = 4 * cache_line;

/// A flat compress copies this much of a strided source at a time. More rows of a transposed one use up more of each
/// line.
inline constexpr index flattened_tile = 2 * first_level_cache;

// Pools and patches

/// The largest stage of a tile. Two are live at a time, and tables of taps beside them.
inline constexpr index pool_tile = resident_tile * 7 / 8;

/// The same where a tile's rows or planes become the lanes of vectors, which takes many of them. Four are live.
inline constexpr index turned_tile = second_level_cache * 3 / 16;

/// A tile that goes from input to output with no buffer may be so many times larger.
inline constexpr index streamed_tile_factor = 16;

/// The same with indices, where a tile has more buffers: along rows, and across planes.
inline constexpr index labelled_tile = resident_strip;
inline constexpr index labelled_planes_tile = first_level_cache;

/// The sums of a tile of col2im, through which the columns only stream.
inline constexpr index summed_tile = resident_tile * 9 / 8;

/// col2im's stencils repay their tables from this many planes on, and a table should serve the second figure of tiles.
inline constexpr index stencil_planes = 6;
inline constexpr index stencil_uses = 16;

/// The most taps and phases that they take, and the most bytes in one plane's tables, which every tile reads.
inline constexpr index stencil_taps = 128;
inline constexpr index stencil_phases = 16;
inline constexpr index stencil_tables = second_level_cache / 2;

/// The most that one buffer of one worker may take. Windows too large for that are visited in place.
inline constexpr index largest_buffer = second_level_cache;

/// The same for a small job, so that all its buffers fit in a reserve.
inline constexpr index small_job_buffer = second_level_cache / 10;

/// A tile stops being halved when it is fewer times wider than its halo, unless it has to be.
inline constexpr index least_halo_ratio = 4;

/// Tiles of tiny planes take this many at most, which leaves some to share among workers.
inline constexpr index most_tile_planes = 256;

/// A tile's rows stay about this many vectors long while another axis can be halved.
inline constexpr index tile_row_vectors = 8;

/// Rows count as this many times shorter than they are, when a tile with indices or of col2im picks an axis to halve.
inline constexpr index labelled_row_bias = 32;
inline constexpr index summed_row_bias = 512;

/// A window that spans this many times its input is mostly padding, and visiting its elements alone is quicker.
inline constexpr index padding_ratio = 8;

/// One sweep takes two axes if that joins at most this many rows, or that many where windows do not overlap.
inline constexpr index overlapping_taps = 9;
inline constexpr index disjoint_taps = 64;

/// So many rows are read too sparsely for the prefetcher if their pixels have more bytes than this.
inline constexpr index wide_pixel = 4 * cache_line;

/// Rows of more vectors repay a table of taps, and are better read one after the other than in strips.
inline constexpr index square_row_vectors = 10;

/// Turning rows beats padding them if a window is so many strides long, or a row has fewer vectors of outputs than
/// that.
inline constexpr index turned_window = 9;
inline constexpr index turned_row_vectors = 4;

/// With stride 1, which leaves all the rows to turn, planes whose rows have fewer vectors become the lanes instead.
inline constexpr index dense_row_vectors = 3;

/// The rows of input that stay cached from one strip of square windows to the next.
inline constexpr index square_band = first_level_cache * 3 / 8;

/// From this length on, a window of stride 1 is quicker as a running one than tap by tap.
inline constexpr index running_window = 6;

/// Without masks, a square window's strips are slow at the edges of a row. Planes become the lanes instead if their
/// rows have at most `(stride + 1) * min(short_square_row, lanes)` elements.
inline constexpr index short_square_row = 7;

/// Planes that become the lanes are read in whole rows, unused ends and all, if a row's windows span this share of its
/// length, with their padding.
inline constexpr double covered_row_share = 0.75;

/// Rows count as short against a vector of at most this many lanes. More cost no more, since they are masked off.
inline constexpr index most_idle_lanes = 32;

/// How much of each pixel a tile across the planes takes, if not all.
inline constexpr index pooled_pixel = 2 * cache_line;

// Reductions

/// This many vectors, of one row or of as many rows, are joined as a tree. More rows are more streams to prefetch.
inline constexpr index joined_vectors = 8;

/// A running total takes at most this many such trees. More save merges, and let rounding errors grow.
inline constexpr index longest_chain = 16;

/// An expression's own loop adds up a row of at most this many vectors, in trees of four. More let rounding errors
/// grow.
inline constexpr index totalled_blocks = 8 * longest_chain;

/// A window or a running sum adds this many terms before it carries them into its total. More let rounding errors grow.
inline constexpr index uncarried_terms = 64;

/// A product that is taken again reads this many terms at a time. Fewer stop sooner at a 0, and cost more calls.
inline constexpr index retaken_terms = 256;

/// Short rows are reduced this many at a time. More share a loop's cost and more shuffles, and take registers.
inline constexpr index rows_abreast = 4;

/// Long rows are read this many at a time, from far apart. Memory delivers several streams sooner than one.
inline constexpr index row_streams = 4;

/// The row of totals that other rows stream past. A longer one gives longer runs of memory, and takes more cache.
inline constexpr index reduced_strip = resident_strip;

/// A leaf of short rows takes about this much input. More spreads its fixed cost, and leaves fewer to share.
inline constexpr index reduced_leaf = 128 << 10;

/// Smaller leaves cost more in calls than gathering several into a buffer does.
inline constexpr index least_reduced_leaf = 8 * cache_line;

/// The buffer of a staged leaf. A larger one spreads the cost of planning each, and takes more cache.
inline constexpr index staged_leaf = second_level_cache / 4;

/// A staged leaf has at least this many terms of each result. More save merges, and shorten its runs of memory.
inline constexpr index least_staged_terms = 16;

/// Narrower rows are folded into ones of at least this length, and into the longer ones where there are enough to make
/// that many. Long ones make long streams, and leave more totals to reduce at the end.
inline constexpr index folded_row = 2 * cache_line;
inline constexpr index long_folded_row = 16 * cache_line;
inline constexpr index least_folded_rows = 64;

/// Planes smaller than this are quicker to gather than to reduce one by one.
inline constexpr index least_reduced_plane = 2 * cache_line;

/// Rows of fewer bytes, and less than a vector, are quicker to transpose than to reduce one by one.
inline constexpr index least_reduced_row = 32;

/// The same for rows of fewer elements, when each is to be searched for its best.
inline constexpr index least_searched_row = 16;

/// A search compares its best so far after this many vectors. More save comparisons, and are more to read again.
inline constexpr index searched_vectors = 32;

/// Each worker gets about this many tasks. More even out their loads, and are more partial results to keep.
inline constexpr index reduction_tasks = 4;

// Running sums, top_k and nonzero

/// A tile of lines. Larger ones spread the cost of finding a tile, but leave the cache between being staged and used.
inline constexpr index line_tile = resident_tile;

/// Workers that share the lines of one tile take a multiple of this many. It is whole vectors, and a private run.
inline constexpr index shared_lines = private_run / 4;

/// Lines shorter than this are transposed to be summed, since most of each would be the tail after its whole vectors.
inline constexpr index short_scan = 24;

/// Rows that are summed across before the totals are stored. Each is two streams, and too many evict each other.
inline constexpr index scanned_rows = 2;

/// Rows of at most this many bytes are summed down a whole tile at once: the first column fetches the others' memory.
inline constexpr index narrow_scan = cache_line;

/// The longest list that top_k inserts into across lines. Every element costs a step for each slot.
inline constexpr index most_slots = 16;

/// Inserting beats filtering for a line that takes at most the first figure in steps per lane. Transposing an element
/// counts as the second.
inline constexpr index short_insertions = 192;
inline constexpr index transposing_steps = 8;

/// Rows that are inserted before the slots are stored. More make shorter runs of each row.
inline constexpr index inserted_rows = 16;

/// After this many elements for each slot and lane, so few enter that it pays to ask first whether any does.
inline constexpr index settled_slots = 2;

/// A tile of lines to filter. The first bar comes from one tile, so a longer one lets fewer elements pass.
inline constexpr index filtered_tile = first_level_cache;

/// Candidates beyond 2k that are kept before the list is cut. More mean fewer cuts, and a bar that lags further.
inline constexpr index spare_candidates = 32;

/// This many cuts within a tile show that the line is rising, and that it pays to look ahead for a bar.
inline constexpr index rising_cuts = 2;

/// Up to this many vectors of keys, comparing every pair is quicker than a radix sort.
inline constexpr index counted_sort_vectors = 24;

/// The most flags in a tile of nonzero, and the most bytes that they are made from.
inline constexpr index flag_tile = resident_tile;
inline constexpr index flagged_bytes = first_level_cache;

/// Positions are turned into coordinates this many at a time, on the stack.
inline constexpr index position_chunk = 256;

// Sorting

/// Lines up to this long are sorted one in each lane. Longer ones leave the first-level cache, and fill lanes alone.
inline constexpr index lane_sorted_line = 256;

/// A network's steps for each element grow with the square of the length's logarithm. Past this, a radix sort is
/// quicker.
inline constexpr index network_sorted_line = 1 << 18;

/// So many searches go through a table together. More hide the delay of more loads, and take more registers.
inline constexpr index searches_abreast = 8;

// Softmax, norms and variance

/// The most bytes of a line in one block. Its terms are added in the working type, so more let rounding errors grow.
inline constexpr index statistic_row = resident_tile;

/// The same across lines, in rows; and the bytes in each. Wider rows are longer runs of memory, and take more cache.
inline constexpr index statistic_rows = 64;
inline constexpr index statistic_columns = 16 * cache_line;

/// Lines shorter than so many vectors are transposed, since joining the lanes of each would take longer.
inline constexpr index short_statistic = 4;

/// An axis with fewer elements is gathered together with the axes outside it.
inline constexpr index least_statistic_run = 32;

/// So many contiguous rows need no plan, and have their numbers on the stack.
inline constexpr index few_statistic_rows = 16;

// Resizing

/// The largest stage of a tile, where it can be that small. Smaller ones stay nearer the core, and cut rows so short
/// that the hardware stops prefetching them.
inline constexpr double resampled_stage = 160 << 10;

/// A tile's input and output only stream past, so they count for this much of their size.
inline constexpr double streamed_stage_weight = 0.125;

/// The most that a stage may take. Windows too large for that, or with more taps than are worth a table, are visited in
/// place.
inline constexpr index largest_resampled_stage = 4 * second_level_cache;
inline constexpr index most_resampled_taps = 1 << 15;

/// The columns that are turned at a time. Fewer take more calls, and more leave the first-level cache.
inline constexpr double turned_strip = resident_strip;

/// Vectors that go through a long list of taps together. More hide more latency, and suit fewer kinds of pixel.
inline constexpr index resampled_vectors = 3;

/// Rows whose taps are shuffled together. More share the loads of the tables, and take more registers.
inline constexpr index shuffled_band = 4;

/// One shuffle of a tap costs about as much as turning this many bytes, and tabulating a tap of a pixel as that many
/// shuffles.
inline constexpr index turned_per_shuffle = 32;
inline constexpr index tap_step_cost = 6;

/// The most that the tables for shuffling a row may take, since every band reads them all.
inline constexpr index largest_tap_steps = second_level_cache;

/// A row of fewer pixels is joined with its neighbours, at the price of a longer table.
inline constexpr index short_picked_row = 16;

/// Shuffles repay their tables from this many rows on, if each moves that many pixels.
inline constexpr index shuffled_rows = 16;
inline constexpr index shuffled_pixels = 2;

// Filtering and sampling

/// Vectors that go through a filter's taps together. More share each weight and pointer, and leave longer tails.
inline constexpr index filtered_vectors = 8;

/// The bytes of all the rows that a strip of a filter reads, and its least length in elements. Longer strips are longer
/// runs of memory, and leave the first-level cache.
inline constexpr index filtered_rows = first_level_cache;
inline constexpr index least_filtered_strip = 512;

/// A strip goes down so many rows before its neighbour has its turn. More reuse their inputs better, and share less
/// well.
inline constexpr index filtered_band = 64;

/// An axis whose pixels have more elements is filtered across rows. Rows shorter than the second figure are transposed.
inline constexpr index filtered_pixel = 64;
inline constexpr index short_filtered_row = 24;

/// The most outputs, and the most taps, whose places are found at a time. More leave the first-level cache.
inline constexpr index sampled_strip = 256;
inline constexpr index sampled_taps = 1024;

// Pipelines. A cost is counted in the bytes that could be moved within the cache meanwhile.

/// Tiles shrink until their buffers and their part of the target take this much. Larger ones make fewer calls.
inline constexpr index pipeline_tile = 2 * second_level_cache;

/// The most that a tile's buffers may take. Past it, stages are recomputed or stored instead.
inline constexpr index pipeline_buffers = 4 * second_level_cache;

/// The cost of planning and making a kernel's call, of a whole pass, and of each byte outside the buffers.
inline constexpr double call_cost = 24 << 10;
inline constexpr double pass_cost = 2 * call_cost;
inline constexpr double memory_cost = 2;

/// Each separate run of memory outside the buffers costs up to this many more bytes, while prefetching starts.
inline constexpr index run_cost = 16 * cache_line;

/// The cost of storing a byte and reading it again: in the cache, and in pages that the system must provide.
inline constexpr double cached_store_cost = 3;
inline constexpr double fresh_store_cost = 24;

/// The cost of a byte of result: for each maths function, and of resampling.
inline constexpr double math_effort = 4;
inline constexpr double resampling_effort = 8;

/// A halving of the tile that adds less than the first share to its cost is taken without trying other axes. One that
/// adds more than the second is taken only if it must be. None counts that saves less than the third of its memory.
inline constexpr double negligible_growth = 0.05;
inline constexpr double tolerated_growth = 0.12;
inline constexpr double least_tile_saving = 0.1;

/// So many halvings that save less are tried all the same, before a stage is stored for its size.
inline constexpr int fruitless_halvings = 3;

/// A pass is estimated from one tile in this many. Fewer cost less planning, and miss more.
inline constexpr index tiles_per_sample = 16;

/// Before a stage is stored, at least this many tiles are tried. That estimate may be so many times too high; where
/// that could matter, the larger sample decides.
inline constexpr index rough_sample = 6;
inline constexpr double sampling_error = 3;
inline constexpr index careful_sample = 128;

/// All that one strip reads and writes. More spreads the cost of its steps, and leaves the first-level cache less room
/// for the next strip, which is prefetched only if it streams no more than the second figure.
inline constexpr index pipeline_strip = first_level_cache;
inline constexpr index prefetched_strip = resident_tile;

/// Strips may add this share to a pass's work, in calls, short runs and planning, and still win by staying in the
/// cache.
inline constexpr double strip_growth = 0.35;

/// The cost of running a bound kernel, of each run of memory that it visits, and of planning one step of a strip.
inline constexpr double bound_call_cost = 12 * cache_line;
inline constexpr double strip_run_cost = 8 * cache_line;
inline constexpr double planning_cost = 4 << 10;

/// Planning strips may take one of so many shares of that added work. A pass that cannot afford the second figure of
/// steps stays in the second-level cache anyway, and gains nothing.
inline constexpr double planning_shares = 8;
inline constexpr double least_plans = 96;

/// A strip may be so many times larger than it should, if its lines are that long or its steps that many.
inline constexpr index strip_leeway = 2;

/// The most operands in all of a strip's steps, and the most blocks of alike strips in a pass. Each takes memory.
inline constexpr std::size_t most_strip_operands = 96;
inline constexpr std::size_t most_strip_blocks = 128;

/// The scheduler first looks this many stages back.
inline constexpr std::size_t first_horizon = 12;

/// A stage computes at most this many separate boxes for a tile. More are joined, with what lies between them.
inline constexpr std::size_t most_boxes_of_a_stage = 32;

/// A stage writes straight to a place only if that has runs this long. Otherwise it fills a buffer, which is copied.
inline constexpr index least_handed_run = cache_line;

/// A prepared plan makes a table of a copy with up to this many elements, if that takes no more than that many moves.
/// An element-wise step has its operands gathered so, if it has no more than the third figure.
inline constexpr index tabled_elements = 4 << 10;
inline constexpr std::size_t tabled_moves = 192;
inline constexpr std::size_t tabled_operands = 12;
}  // namespace weft::kernel::tuning
