// The part of a rig that a clip moves, as a rig of its own, so that the work on a door does not grow with its level.
#pragma once

#include <memory>
#include <span>

#include "bake/context.h"
#include "bake/rig/followers.h"
#include "rbk/clip.h"

namespace rigbake {

/// A rig, or an extent of one with its joints numbered afresh. Morphs keep their numbers. Copies are cheap, and the
/// whole rig must outlive them.
class Excerpt {
public:
    Excerpt(const Scene& whole, std::optional<Extent> extent = std::nullopt);

    bool is_whole() const { return !part_; }
    const Scene& whole() const { return *whole_; }
    /// A part has no clips or materials.
    const Scene& rig() const { return part_ ? part_->rig : *whole_; }
    /// These two keep kNone, and the second gives it for a joint that is left out.
    uint32_t whole_joint(uint32_t own) const { return part_ && own != kNone ? part_->joints[own] : own; }
    uint32_t own_joint(uint32_t in_whole) const;
    /// A clip of the whole, with the tracks of these joints. It is `clip` itself, or lies in `storage`.
    const Clip& own_clip(const Clip& clip, Clip& storage) const;

    /// What the runtime gives these joints. `clip` and `asset` have the whole skeleton; the arrays have `rig`'s joints.
    void sample(const rbk_clip& clip, double seconds, std::span<rbk_transform> pose) const;
    void local_to_model(const rbk_asset& asset, const rbk_transform* pose, std::span<rbk_matrix> model) const;

private:
    struct Part {
        std::vector<uint32_t> joints;
        Scene rig;
        Bytes skeleton_bytes;
        rbk_asset skeleton{};
    };

    const Scene* whole_;
    std::shared_ptr<const Part> part_;
};

/// Visits each clip of the rig once, in parallel, together with the other clips that have its extent.
void for_each_excerpt(const Scene& rig, const Context& context,
                      const std::function<void(const Excerpt& excerpt, std::span<const uint32_t> clips)>& visit);

/// Writes a file of the rig's skeleton alone to `bytes`, and opens it. False if it does not fit in one.
bool open_skeleton(const Scene& rig, Bytes& bytes, rbk_asset& opened);

}  // namespace rigbake
