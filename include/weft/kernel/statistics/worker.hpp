// Bringing a statistic's blocks to its loops: in place where they are rows of the working type, and otherwise through
// buffers.
#pragma once

#include "weft/kernel/box/loops.hpp"
#include "weft/kernel/map/reader.hpp"
#include "weft/kernel/statistics/job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One worker's way to one box.
class block_port
{
public:
    block_port(const statistic_job& job, statistic_job::box which, byte*& memory) noexcept
        : job_(job), box_(job.boxes[which]), first_(box_.origin)
    {
        const bool is_computed = which == statistic_job::x && job.input.function != nullptr;
        width_ = which == statistic_job::x ? job.input.width : box_.width;
        if (!is_computed && width_ == job.op.width)
            find_rows(which == statistic_job::gain || which == statistic_job::bias);
        if (is_direct_) return;
        staged_ = std::exchange(memory, memory + buffer_bytes(job));
        seen_ = width_ == job.op.width ? staged_ : std::exchange(memory, memory + buffer_bytes(job));
        if (!is_computed) return;
        reader_ = &emplace<source_reader>(memory, job.input, memory + room_for<source_reader>());
        memory += round_up(source_reader::bytes_for(job.input), cache_line);
    }

    /// Enough for all four.
    static index bytes_for(const statistic_job& job) noexcept
    {
        return (job.op.widen == nullptr ? 4 : 8) * buffer_bytes(job) + room_for<source_reader>()
               + (job.input.function == nullptr ? 0 : round_up(source_reader::bytes_for(job.input), cache_line));
    }

    bool is_direct() const noexcept { return is_direct_; }

    /// For a box that has moved, or whose elements have changed.
    void move_to(byte* first) noexcept
    {
        first_ = first;
        held_ = {};
    }

    byte* place_of(const axis_pieces::piece& group, const axis_pieces::piece& block) const noexcept
    {
        return first_ + job_.groups.offset(box_, group) + job_.blocks.offset(box_, block);
    }

    /// Where the loops find a block.
    block_rows rows_of(const axis_pieces::piece& group, const axis_pieces::piece& block) const noexcept
    {
        if (is_direct_) return {place_of(group, block), rows_.step, rows_.is_constant};
        return {seen_, (job_.across ? group : block).elements * job_.op.width};
    }

    /// Brings a block into the buffer, unless it is there.
    void fetch(const axis_pieces::piece& group, const axis_pieces::piece& block)
    {
        if (is_direct_) return;
        const held wanted{place_of(group, block), group.length, block.length};
        if (std::exchange(held_, wanted) != wanted || reader_ != nullptr) bring(group, block);
    }

    WEFT_NOINLINE void deliver(const axis_pieces::piece& group, const axis_pieces::piece& block) const noexcept
    {
        if (seen_ != staged_) job_.op.narrow(staged_, seen_, group.elements * block.elements);
        const strided part = part_of(box_.placed_at(first_), group, block);
        copy_here(part, matrix_for(part));
    }

private:
    struct held
    {
        const byte* place = nullptr;
        index lines = 0;
        index terms = 0;

        bool operator==(const held&) const = default;
    };

    static index buffer_bytes(const statistic_job& job) noexcept
    {
        return room_for<byte>(job.groups.most_elements() * job.blocks.most_elements() * job.op.width);
    }

    strided part_of(strided box, const axis_pieces::piece& group, const axis_pieces::piece& block) const noexcept
    {
        job_.groups.narrow(box, group);
        job_.blocks.narrow(box, block);
        return box;
    }

    /// The box can be used in place if each kind of its axes is as one, and the rows' is contiguous.
    WEFT_NOINLINE void find_rows(bool may_be_constant) noexcept
    {
        const strided part = part_of(box_, job_.groups[0], job_.blocks[0]);
        nest<1> lines;
        nest<1> terms;
        for (std::size_t axis = 0; axis < part.rank(); ++axis)
            add_inner(axis < job_.kept_axes ? lines : terms, {part.axes[axis].extent, {part.axes[axis].stride}});
        if (lines.size() > 1 || terms.size() > 1) return;
        const loop<1> inner = take_inner(job_.across ? lines : terms);
        rows_ = {nullptr, take_inner(job_.across ? terms : lines).step[0], inner.step[0] == 0 && inner.extent > 1};
        is_direct_ = inner.step[0] == width_ || inner.extent == 1 || (rows_.is_constant && may_be_constant);
    }

    /// The buffer, in the shape of `part`.
    strided matrix_for(const strided& part) const noexcept
    {
        strided matrix = part.placed_at(staged_);
        index stride = matrix.width = width_;
        std::size_t axis = job_.across ? job_.kept_axes : part.rank();
        for (std::size_t done = 0; done < part.rank(); ++done)
        {
            axis = (axis == 0 ? part.rank() : axis) - 1;
            matrix.axes[axis].stride = part.axes[axis].extent == 1 ? 0 : stride;
            stride *= part.axes[axis].extent;
        }
        return matrix;
    }

    WEFT_NOINLINE void bring(const axis_pieces::piece& group, const axis_pieces::piece& block)
    {
        const strided part = part_of(box_.placed_at(first_), group, block);
        if (reader_ == nullptr) copy_here(matrix_for(part), part);
        else
        {
            for (strided& operand : reader_->begin_part()) operand = part_of(operand, group, block);
            reader_->read(matrix_for(part));
        }
        if (seen_ != staged_) job_.op.widen(seen_, staged_, group.elements * block.elements);
    }

    const statistic_job& job_;
    const strided& box_;
    byte* first_;
    index width_;
    bool is_direct_ = false;
    block_rows rows_;
    byte* staged_ = nullptr;
    byte* seen_ = nullptr;  ///< the same in the working type
    source_reader* reader_ = nullptr;
    held held_;
};

class statistic_worker
{
public:
    static index bytes_for(const statistic_job& job) noexcept
    {
        return block_port::bytes_for(job) + line_group::bytes_for(job.groups.most_elements());
    }

    statistic_worker(const statistic_job& job, byte* memory) noexcept
        : ports{{job, statistic_job::out, memory},
                {job, statistic_job::x, memory},
                {job, statistic_job::gain, memory},
                {job, statistic_job::bias, memory}},
          job_(job), memory_(memory)
    {
    }

    /// After the last group, it prefetches from `ahead` on unless that is null.
    WEFT_NOINLINE void run(index first, index end, const byte* ahead = nullptr)
    {
        block_port& out = ports[0];
        block_port& x = ports[1];
        for (index next = first; next < end; ++next)
        {
            const axis_pieces::piece group = job_.groups[next];
            const axis_pieces::piece later = job_.groups[smaller(next + 1, end - 1)];
            axis_pieces::piece part{};
            line_block block;
            index current = -1;
            bool has_input = false;
            const auto read = [&](index number, block_use use) -> const line_block& {
                if (std::exchange(current, number) != number)
                {
                    has_input = false;
                    part = job_.blocks[number];
                    const bool is_last = number + 1 == job_.blocks.count;
                    const axis_pieces::piece following = is_last ? job_.blocks[0] : job_.blocks[number + 1];
                    const auto distance = [&](const block_port& port) {
                        return port.is_direct()
                                   ? port.place_of(is_last ? later : group, following) - port.place_of(group, part)
                                   : 0;
                    };
                    block.x = x.rows_of(group, part);
                    block.out = job_.op.reduces ? block.x : out.rows_of(group, part);
                    block.rows = (job_.across ? part : group).elements;
                    block.length = (job_.across ? group : part).elements;
                    block.across = job_.across;
                    block.next_x = ahead == nullptr
                                       ? distance(x)
                                       : reinterpret_cast<index>(ahead)
                                             - reinterpret_cast<index>(x.place_of(job_.groups[0], job_.blocks[0]));
                    block.next_out = job_.op.reduces ? 0 : distance(out);
                }
                if (use != block_use::output && !std::exchange(has_input, true)) x.fetch(group, part);
                if (use != block_use::all) return block;
                ports[2].fetch(group, part);
                ports[3].fetch(group, part);
                block.gain = ports[2].rows_of(group, part);
                block.bias = ports[3].rows_of(group, part);
                return block;
            };
            const auto write = [&] {
                if (!out.is_direct()) out.deliver(group, part);
            };
            job_.op.algorithm({group.elements, job_.blocks.count, job_.terms, job_.blocks.count == 1 || out.is_direct(),
                               job_.number, memory_, read, write});
            if (job_.op.reduces) write_results(group);
        }
    }

    block_port ports[4];  ///< to the output, the input, the gain and the bias

private:
    WEFT_NOINLINE void write_results(const axis_pieces::piece& group) const noexcept
    {
        byte* const results = job_.op.narrow == nullptr ? memory_ : memory_ + room_for<double>(group.elements);
        if (job_.op.narrow != nullptr) job_.op.narrow(results, memory_, group.elements);
        strided part = job_.boxes[statistic_job::out];
        job_.groups.narrow(part, group);
        part.axes.truncate(job_.kept_axes);
        part.origin = ports[0].place_of(group, job_.blocks[0]);
        copy_here(part, part.packed(results, part.width));
    }

    const statistic_job& job_;
    byte* memory_;
};
}  // namespace weft::kernel::inline WEFT_ISA
