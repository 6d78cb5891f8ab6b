// A prepared job with its element types hidden: its programs, and the memory in which one plan runs them.
#pragma once

#include "weft/pipeline/following.hpp"
#include "weft/pipeline/plan/program.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// All of a plan that its copies share.
template <class Use = on_demand>
class prepared_job
{
public:
    /// `given` are the layouts of the destination and then the inputs.
    prepared_job(checker& check, const edge& result, std::vector<layout> given, std::shared_ptr<const void> function,
                 const void* owner, const tile_limits& limits)
        : layouts(std::move(given)), function_(std::move(function)), result_(result),
          target_({destination_slot, 0, result.width()}), packed_(target_, region(result.shape()))
    {
        for (std::size_t axis = 0; axis < result.rank(); ++axis)
            target_.add_axis(layouts[0].shape[axis], layouts[0].strides[axis] * result.width());
        const plan_inputs inputs{.owner = owner, .first_followed = first_followed()};
        direct_ = program<Use>(check, result, target_, inputs, limits);
        if (target_.count() == 0) direct_.reads.clear();
        else if (!target_.is_packed()) buffered_ = program<Use>(check, result, packed_, inputs, limits);
        written_ = bytes_of(target_);
    }

    /// What one plan works in.
    struct workspace
    {
        std::unique_ptr<std::byte[]> memory;
        std::byte* stored = nullptr;
        std::byte* buffers = nullptr;
        std::byte* scratch = nullptr;
        std::byte* spare = nullptr;        ///< for the result, if the destination overlaps an input
        std::vector<std::byte*> memories;  ///< for a job that follows containers
        step_runner<Use> runner;
    };

    /// All but the spare part is touched now, so that a run does not wait for its pages.
    workspace new_workspace() const
    {
        const auto most = [&](index program<Use>::* bytes) {
            return round_up(larger(direct_.*bytes, buffered_.*bytes), kernel::cache_line);
        };
        const index used =
            most(&program<Use>::stored_bytes) + most(&program<Use>::buffer_bytes) + most(&program<Use>::scratch_bytes);
        workspace made;
        made.memory.reset(new std::byte[at(used) + at(packed_.count() * packed_.width) + kernel::cache_line]);
        made.stored = kernel::line_from(made.memory.get());
        made.buffers = made.stored + most(&program<Use>::stored_bytes);
        made.scratch = made.buffers + most(&program<Use>::buffer_bytes);
        made.spare = made.stored + used;
        std::memset(made.stored, 0, at(used));
        if (kernel::on_fresh_memory != nullptr)
            kernel::on_fresh_memory(made.stored, used + packed_.count() * packed_.width);
        made.runner.make_room((std::max)(direct_.most_operands, buffered_.most_operands));
        if (!direct_.followed.empty()) made.memories.resize(at(first_followed()) + direct_.followed.size());
        return made;
    }

    /// `memories` has the destination and the inputs.
    void run(std::byte** memories, workspace& own) const
    {
        if (!own.memories.empty()) memories = with_followed(memories, own);
        memories[stored_slot] = own.stored;
        memories[buffer_slot] = own.buffers;
        for (const byte_range& read : direct_.reads)
            if (read.meets(written_, memories)) [[unlikely]]
                return run_buffered(memories, own);
        direct_.run(memories, own.runner, own.scratch);
    }

    [[noreturn]] WEFT_COLD void refuse_layout(std::size_t position, const layout& given) const
    {
        const layout& wanted = layouts[position];
        refuse(mismatch_of(given, wanted), "prepare",
               "{} has shape {} and strides {}, but the plan was prepared for shape {} and strides {}",
               {role_of(position), given.shape, given.strides, wanted.shape, wanted.strides});
    }

    /// A null pointer will do for a tensor without elements.
    WEFT_COLD void check_null(std::size_t position) const
    {
        if (element_count(layouts[position].shape) > 0)
            refuse(invalid_argument, "prepare", "the pointer to {} is null", {role_of(position)});
    }

    std::vector<layout> layouts;

private:
    static std::string role_of(std::size_t position)
    {
        return position == 0 ? "the destination" : std::to_string(position - 1).insert(0, "input ");
    }

    index first_followed() const noexcept { return first_input_slot + std::ssize(layouts) - 1; }

    WEFT_NOINLINE std::byte** with_followed(std::byte* const* given, workspace& own) const
    {
        std::byte** next = std::copy_n(given, first_followed(), own.memories.data());
        for (const leaf_stage* const leaf : direct_.followed)
            *next++ = static_cast<std::byte*>(const_cast<void*>(leaf->origin("prepare")));
        return own.memories.data();
    }

    WEFT_NOINLINE void run_buffered(std::byte** memories, workspace& own) const
    {
        std::byte* const out = std::exchange(memories[destination_slot], own.spare);
        (target_.is_packed() ? direct_ : buffered_).run(memories, own.runner, own.scratch);
        copy_out(out, own.spare);
    }

    WEFT_NOINLINE void copy_out(std::byte* out, std::byte* spare) const
    {
        const scoped_value alone(current_executor, {});
        strided boxes[2];
        locate(boxes[0], target_, target_.axes, out, any_narrow_kernels<Use>());
        locate(boxes[1], packed_, packed_.axes, spare, nullptr);
        kernel::copy(boxes[0], boxes[1]);
    }

    std::shared_ptr<const void> function_;  ///< the job, whose captures the stages may borrow
    edge result_;                           ///< keeps the stages alive
    place target_;
    place packed_;
    byte_range written_{};
    program<Use> direct_;
    program<Use> buffered_;  ///< for a packed destination, if the real one is not
};
}  // namespace weft::detail::inline WEFT_ISA
