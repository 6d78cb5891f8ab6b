// Copies in which a short group of target bytes repeats, each byte coming from a place that moves on at a steady step.
//
// That covers reversal, small strides, repeats, interleaving and deinterleaving, channel swaps and small transposes,
// for any element size, with one kernel: a vector of whole groups is the sum of a few loads, each shuffled by a table.
#pragma once

#include "weft/kernel/copy/widths.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Group `g` gets `width` bytes, `place` bytes into the group, from `offset + g * step` bytes into the source.
struct piece
{
    index place;
    index width;
    index offset;
    index step;
};

class pattern
{
public:
    using bytes = byte_shuffle::bytes;
    static constexpr index size = width_of<bytes>;
    using piece_list = fixed_list<piece, static_cast<std::size_t>(size)>;

    /// Plans rows of `groups` groups that start `pitch` bytes apart, or returns false if that takes more than
    /// `most_loads` loads per vector. Target bytes that no piece covers are left alone, unless there is a `filler`:
    /// `size` bytes to take them from.
    WEFT_NOINLINE bool plan(const width_kernels& kernels, const piece_list& pieces, index pitch, index groups,
                            index most_loads, const byte* filler = nullptr) noexcept
    {
        kernels_ = &kernels;
        pieces_ = pieces;
        pitch_ = pitch;
        groups_ = groups;
        per_vector_ = smaller(size / pitch, groups);
        lead_ = 0;
        trail_ = 1;
        terms_.truncate(0);
        std::uint64_t covered = 0;
        for (const piece& part : pieces) covered |= low_bits(part.width) << part.place;
        const bool whole = filler != nullptr || covered == low_bits(pitch);
        if (!whole && !byte_shuffle::is_masked) return false;

        std::uint64_t left = 0;  // the first byte of every element that no term has yet
        for (index group = 0; group < per_vector_; ++group)
            for (const piece& part : pieces) left |= std::uint64_t{1} << (group * pitch + part.place);
        while (left != 0)
            if (static_cast<index>(terms_.size()) == smaller(most_loads, max_terms) || !add_term(left)) return false;

        std::uint64_t places = 0;
        for (const term& load : terms_) places |= load.places;
        for (index i = 0; i < size; ++i)
            background_[i] = filler == nullptr || ((places >> i) & 1U) != 0 ? byte{} : filler[i];
        written_ = whole ? low_bits(per_vector_ * pitch) : places;
        last_written_ = written_ & low_bits((last_groups() - 1) * pitch + 64 - std::countl_zero(covered));
        if constexpr (byte_shuffle::is_masked) vectors_ = (groups - 1) / per_vector_;
        else vectors_ = (groups - lead_ - larger(trail_, ceil_div(size, pitch) - per_vector_ + 1)) / per_vector_;
        return byte_shuffle::is_masked || vectors_ > 0;
    }

    void run(const loop<2>& rows, byte* to, const byte* from) const noexcept
    {
        // Rows that share their source, as the planes of an interleaved image do, take it a cached strip at a time.
        const bool shared = rows.extent > 1 && magnitude(rows.step[1]) < size;
        const index strip =
            shared ? round_up(tuning::resident_strip / (size * static_cast<index>(terms_.size())), together) : vectors_;
        index first = 0;
        do
        {
            const index count = smaller(strip, vectors_ - first);
            switch (terms_.size())
            {
            case 1: run_vectors<1, false>(rows, to, from, first, count); break;
            case 2: run_terms<2>(rows, to, from, first, count); break;
            case 3: run_terms<3>(rows, to, from, first, count); break;
            case 4: run_terms<4>(rows, to, from, first, count); break;
            default: run_vectors<0, false>(rows, to, from, first, count); break;
            }
            first += count;
        } while (first < vectors_);

        if constexpr (!byte_shuffle::is_masked)
        {
            run_singly(rows, to, from, 0, lead_);
            run_singly(rows, to, from, lead_ + vectors_ * per_vector_, groups_);
        }
    }

private:
    static constexpr index max_terms = size == 64 ? 16 : 8;
    static constexpr index together = 8;  ///< vectors that share one fetch of a table

    /// One load, and where its bytes go.
    struct term
    {
        std::uint8_t table[size];
        index offset;
        index advance;  ///< from one vector to the next
        std::uint64_t places;
        std::uint64_t read;
        std::uint64_t last_read;  ///< in a row's last vector, which may hold fewer groups
    };

    index last_groups() const noexcept { return (groups_ - 1) % per_vector_ + 1; }

    /// Calls `visit(piece, group, place, offset)` for the elements of a vector whose bit is set in `wanted`.
    template <class Visit>
    void for_elements(std::uint64_t wanted, const Visit& visit) const
    {
        for (const piece& part : pieces_)
            for (index group = 0, place = part.place; group < per_vector_; ++group, place += pitch_)
                if (((wanted >> place) & 1U) != 0) visit(part, group, place, part.offset + group * part.step);
    }

    /// Adds the load that starts at the lowest element left, with every other element that it can serve.
    bool add_term(std::uint64_t& left) noexcept
    {
        const auto window_for = [](index place, index offset) {
            return byte_shuffle::moves_bytes ? offset : offset - place;
        };
        term load{.table = {}, .offset = INT64_MAX, .advance = 0, .places = 0, .read = 0, .last_read = 0};
        index step = 0;
        for_elements(left, [&](const piece& part, index, index place, index offset) {
            if (window_for(place, offset) >= load.offset) return;
            load.offset = window_for(place, offset);
            step = part.step;
        });
        std::memset(load.table, 0x80, sizeof load.table);
        const index last = last_groups();
        for_elements(left, [&](const piece& part, index group, index place, index offset) {
            const index at = offset - load.offset;
            if (part.step != step || (byte_shuffle::moves_bytes ? at > size - part.width : at != place)) return;
            for (index i = 0; i < part.width; ++i) load.table[place + i] = static_cast<std::uint8_t>(at + i);
            load.places |= low_bits(part.width) << place;
            load.read |= low_bits(part.width) << at;
            if (group < last) load.last_read |= low_bits(part.width) << at;
        });
        left &= ~load.places;
        load.advance = per_vector_ < groups_ ? step * per_vector_ : 0;
        terms_.push_back(load);
        if constexpr (byte_shuffle::is_masked) return true;

        // A whole load takes in bytes on both sides of those it is for. They must belong to other groups of the row.
        if (step == 0) return false;
        const index below = ceil_div(std::countr_zero(load.read), magnitude(step));
        const index above = ceil_div(size - 64 + std::countl_zero(load.read), magnitude(step));
        lead_ = larger(lead_, step > 0 ? below : above);
        trail_ = larger(trail_, step > 0 ? above : below);
        return true;
    }

    /// Where every term reads half a vector at most, loads of that size cross fewer cache lines.
    template <std::size_t Terms>
    void run_terms(const loop<2>& rows, byte* to, const byte* from, index first, index count) const noexcept
    {
        if constexpr (byte_shuffle::is_masked)
        {
            std::uint64_t read = 0;
            for (const term& load : terms_) read |= load.read;
            if (read <= low_bits(size / 2)) return run_vectors<Terms, true>(rows, to, from, first, count);
        }
        run_vectors<Terms, false>(rows, to, from, first, count);
    }

    /// `Terms` is their number, so that tables stay in registers, or 0 for any number.
    template <std::size_t Terms, bool Halves>
    WEFT_NOINLINE void run_vectors(loop<2> rows, byte* to, const byte* from, index first, index count) const noexcept
    {
        constexpr std::size_t room = Terms == 0 ? max_terms : Terms;
        const auto each_term = [terms = terms_.size()](const auto& f) WEFT_INLINE_LAMBDA {
            if constexpr (Terms != 0) unrolled<Terms>(f);
            else WEFT_UNROLL(1)
            for (std::size_t t = 0; t < terms; ++t) f(t);
        };
        struct
        {
            bytes table;
            index start, advance, at;
            std::uint64_t places, read;
        } held[room];
        each_term([&](std::size_t t) {
            const term& own = terms_[t];
            const index start = own.offset + lead_ * (own.advance / per_vector_) + first * own.advance;
            held[t] = {load<bytes>(own.table), start, own.advance, 0, own.places, own.read};
        });
        const auto background = load<bytes>(background_);
        const std::uint64_t written = written_;
        const index advance = per_vector_ * pitch_;
        const bool ends_row = byte_shuffle::is_masked && first + count == vectors_;
        to += lead_ * pitch_ + first * advance;
        for (index row = 0; row < rows.extent; ++row)
        {
            byte* target = to + row * rows.step[0];
            each_term([&](std::size_t t) { held[t].at = held[t].start + row * rows.step[1]; });
            const auto next_vector = [&](bool last) WEFT_INLINE_LAMBDA {
                bytes value = background;
                each_term([&](std::size_t t) WEFT_INLINE_LAMBDA {
                    const bytes source = (Halves ? byte_shuffle::read_half : byte_shuffle::read)(
                        displaced(from, held[t].at), last ? terms_[t].last_read : held[t].read);
                    value = byte_shuffle::merge(value, source, held[t].table, held[t].places);
                    held[t].at += held[t].advance;
                });
                return value;
            };
            index left = count;
            if constexpr (Terms == 0)  // the tables do not fit in registers, so each serves several vectors
                for (; left >= together; left -= together, target = displaced(target, together * advance))
                {
                    bytes values[together];
                    unrolled<together>([&](std::size_t i) { values[i] = background; });
                    each_term([&](std::size_t t) WEFT_INLINE_LAMBDA {
                        const auto own = held[t];
                        unrolled<together>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                            const bytes source = byte_shuffle::read(
                                displaced(from, own.at + static_cast<index>(i) * own.advance), own.read);
                            values[i] = byte_shuffle::merge(values[i], source, own.table, own.places);
                        });
                        held[t].at += together * own.advance;
                    });
                    unrolled<together>([&](std::size_t i) {
                        byte_shuffle::write(target + static_cast<index>(i) * advance, values[i], written);
                    });
                }
            if constexpr (Terms != 0 && Terms <= 2 && size < cache_line)
                for (; left >= 4; left -= 4)
                {
                    prefetch_line(from, held[0].at + held[0].advance * (tuning::load_lead / size));
                    prefetch_line(target, tuning::store_lead);
                    unrolled<4>([&](std::size_t) WEFT_INLINE_LAMBDA {
                        byte_shuffle::write(std::exchange(target, displaced(target, advance)), next_vector(false),
                                            written);
                    });
                }
            for (; left > 0; --left, target = displaced(target, advance))
                byte_shuffle::write(target, next_vector(false), written);
            if (ends_row) byte_shuffle::write(target, next_vector(true), last_written_);
        }
    }

    /// The groups at the ends of the rows, where a whole vector would reach outside.
    void run_singly(const loop<2>& rows, byte* to, const byte* from, index first, index last) const noexcept
    {
        if (first == last) return;
        for (const piece& part : pieces_)
            kernels_->elements(part.width)({rows, {last - first, {pitch_, part.step}}, part.width},
                                           to + first * pitch_ + part.place,
                                           displaced(from, part.offset + first * part.step));
    }

    const width_kernels* kernels_;
    piece_list pieces_;
    fixed_list<term, max_terms> terms_;
    byte background_[size];
    index pitch_;
    index groups_;
    index per_vector_;
    index lead_;   ///< groups before the first vector
    index trail_;  ///< the fewest groups after the last whole vector
    index vectors_;
    std::uint64_t written_;
    std::uint64_t last_written_;
};

/// The loop over the groups. A group is as many inner loops as fit in one vector of the target.
inline std::size_t group_loop(const copy_job& job) noexcept
{
    std::size_t level = job.outer.size() - 1;
    while (level > 0 && job.outer[level - 1].step[0] <= pattern::size) --level;
    return level;
}

/// Whether a pattern can do the job, which only making its `tables` shows. `filler` is as for `pattern::plan`.
WEFT_NOINLINE inline bool fit_pattern(pattern& tables, const copy_job& job, index most_loads, index least_row,
                                      const byte* filler) noexcept
{
    const std::size_t level = group_loop(job);
    const index pitch = job.outer[level].step[0];
    if (pitch > pattern::size || job.outer[level].extent * pitch < least_row) return false;

    pattern::piece_list pieces{{0, job.width(), 0, job.outer[level].step[1]}};
    for (std::size_t inside = job.outer.size(); --inside > level;)
    {
        const auto [extent, step] = job.outer[inside];
        const std::size_t so_far = pieces.size();
        if ((extent - 1) * step[0] + pieces.back().place + job.width() > pitch) return false;
        for (index i = 1; i < extent; ++i)
            for (std::size_t k = 0; k < so_far; ++k)
                pieces.push_back(
                    {pieces[k].place + i * step[0], job.width(), pieces[k].offset + i * step[1], pieces[k].step});
    }

    // A load must do the work of two single moves to be worth its shuffle.
    const index elements = static_cast<index>(pieces.size()) * smaller(pattern::size / pitch, job.outer[level].extent);
    const index loads = smaller(most_loads, byte_shuffle::moves_bytes ? (elements + 2) / 2 : elements / 3);
    return elements >= 2 && tables.plan(*job.kernels, pieces, pitch, job.outer[level].extent, loads, filler);
}

inline void plan_pattern(copy_job& job) noexcept
{
    job.outer.truncate(group_loop(job) + 1);
    job.take_loops();
}
}  // namespace weft::kernel::inline WEFT_ISA
