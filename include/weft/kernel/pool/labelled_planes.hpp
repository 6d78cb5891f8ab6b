// Max pooling with indices, with vectors that run across the planes. Every window then costs only its own elements,
// whatever its size, stride and padding. Data that has its channels last is read and written where it lies.
#pragma once

#include "weft/kernel/pool/labelled_job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The steps that take one tile from input to values and indices.
class argmax_across_planes
{
public:
    static index bytes_for(const argmax_job& job) noexcept { return buffers * buffer_pitch(job.shape.bytes); }

    argmax_across_planes(const argmax_job& job, byte* memory) noexcept
        : job_(job), op_(job.op), memory_(memory), pitch_(buffer_pitch(job.shape.bytes))
    {
        // Spare lanes are converted and compared with the rest, so they must hold numbers. The last tile has the most.
        if ((job.planes() - 1) % job.shape.planes + 1 < job.lanes())
            std::memset(at(op_.to_working != nullptr ? narrow : input), 0, static_cast<std::size_t>(pitch_));
    }

    WEFT_NOINLINE void plan(const plane_tile& tile, const strided& values, const strided& indices,
                            const tile_geometry& part, const strided& x) noexcept
    {
        const index planes = larger(tile.planes.count, job_.lanes());
        const std::size_t unused = argmax_pixels::axes - part.windows.size();
        pass_ = {{}, planes, reinterpret_cast<index*>(at(plane_terms)), op_.lowest};
        for (index i = 0; i < planes; ++i) reinterpret_cast<index*>(at(plane_terms))[i] = i * job_.index_steps[1];
        for (std::size_t i = 0; i < part.windows.size(); ++i)
            pass_.along[unused + i] = {part.windows[i], {}, job_.index_steps[i + 2]};

        for (std::size_t role = 0; role < 3; ++role)
        {
            const strided given = role == best ? tile.of(values) : role == found ? tile.of(indices) : part.input.of(x);
            const index width = role == found ? given.width : op_.width;
            strided used = given;
            is_staged_[role] = given.axes[0].extent < planes || given.axes[0].stride != width || given.width != width;
            if (is_staged_[role])
            {
                const strided staged = planes_last(given, planes, given.width);
                copies_[role].plan(role == input ? staged : given, role == input ? given : staged);
                used = planes_last(given, planes, width);
                counts_[role] = given.count() / given.axes[0].extent * planes;
            }
            for (std::size_t i = 0; i < part.windows.size(); ++i)
                pass_.along[unused + i].step[role] = used.axes[i + 1].stride;
        }
    }

    WEFT_NOINLINE void run(byte* values, byte* indices, byte* x, index base) const noexcept
    {
        const bool converts = op_.to_working != nullptr;
        if (is_staged_[input]) copies_[input].run(at(converts ? narrow : input), x);
        if (converts) op_.to_working(at(input), at(narrow), counts_[input]);
        const auto place = [this](buffer role, byte* given) { return is_staged_[role] ? at(role) : given; };
        op_.across(pass_, place(best, values), place(found, indices), place(input, x), base);
        if (converts) op_.from_working(at(narrow), at(best), counts_[best]);
        if (is_staged_[best]) copies_[best].run(values, at(converts ? narrow : best));
        if (is_staged_[found]) copies_[found].run(indices, at(found));
    }

private:
    /// The first three are in the order of `argmax_axis::step`.
    enum buffer : std::uint8_t
    {
        best,
        found,
        input,
        narrow,
        plane_terms,
        buffers
    };

    byte* at(buffer place) const noexcept { return memory_ + place * pitch_; }

    /// A buffer for a box of [planes, spatial...], in which each pixel has room for `planes`.
    strided planes_last(strided box, index planes, index width) const noexcept
    {
        const index count = box.axes.take(0).extent;
        box = box.packed(memory_, planes * width);
        box.width = width;
        box.axes.insert(0, {count, width});
        return box;
    }

    const argmax_job& job_;
    const argmax_kernels& op_;
    byte* memory_;
    index pitch_;
    argmax_pixels pass_{};
    bool is_staged_[3]{};
    index counts_[3]{};
    copy_plan copies_[3];
};
}  // namespace weft::kernel::inline WEFT_ISA
