// The error of a pose, as docs/clips.md defines it.
#pragma once

#include <optional>
#include <span>

#include "bake/clip/settings.h"
#include "bake/clip/vertex_tree.h"
#include "bake/motion/excerpt.h"
#include "formats/scene/evaluate.h"

namespace rigbake {

/// A joint's error is measured this far from it, both ways along each of its axes, in the rest pose.
/// A joint with a camera is measured further out, by its picture.
inline constexpr double kShellMetres = 0.03;

/// Where a rig's error is measured. It is built once for all clips, and threads may share it.
class ErrorMeter {
public:
    /// The rig must outlive the meter.
    ErrorMeter(const Excerpt& excerpt, ErrorAt error_at);

    /// Raises `worst` to the largest error.
    void measure(const Deviation& deviation, WorstError& worst) const;

    const Excerpt& excerpt() const { return excerpt_; }
    const Scene& rig() const { return rig_; }
    /// That distance along each axis, in the joint's own units.
    Vec3 shell(uint32_t joint) const { return joints_[joint].shell; }
    /// A few of the joint's outermost vertices, in its own space, which stand for all of them in estimates.
    std::span<const Vec3> outline(uint32_t joint) const { return joints_[joint].outline; }
    /// How far from the joint it moves a measured point, in its own units.
    double radius(uint32_t joint) const { return joints_[joint].radius; }
    /// How far a whole unit of the weight moves a vertex, in metres at rest.
    double morph_reach(uint32_t morph) const { return morph_reach_[morph]; }

private:
    struct JointShape {
        Vec3 shell;
        double radius = 0;
        std::vector<Vec3> outline;
    };
    void add_outlines();
    void measure_joints(const Deviation& deviation, WorstError& worst) const;

    Excerpt excerpt_;
    const Scene& rig_;
    std::vector<JointShape> joints_;
    std::vector<double> morph_reach_;
    std::optional<VertexTree> vertices_;
};

/// Calls `visit` in parallel for each clip of the rig, with a meter of what it moves and the clip in that meter's
/// joints. `settings` has an element for each clip.
void for_each_metered_clip(
    const Scene& rig, std::span<const CodecSettings> settings, const Context& context, Diagnostics& diagnostics,
    const std::function<void(size_t index, const ErrorMeter& meter, const Clip& clip, Diagnostics& found)>& visit);

/// Sets `deviation` from the source's pose and another in double precision.
void compare_poses(const Scene& rig, const Pose& source, const Pose& other, Deviation& deviation);

/// Compares source poses with what the runtime plays. Each thread needs its own.
class RuntimeProbe {
public:
    /// `asset` must have the whole rig's skeleton.
    RuntimeProbe(const Excerpt& excerpt, const rbk_asset& asset);

    void compare(const Pose& source, const rbk_clip& clip, double seconds, Deviation& deviation);
    /// With the source itself in float32, which no clip can improve on.
    void compare_rounded(const Pose& source, Deviation& deviation);

private:
    void finish(const Pose& source, Deviation& deviation);

    const Excerpt& excerpt_;
    rbk_asset asset_;
    std::vector<rbk_transform> pose_;
    std::vector<rbk_matrix> model_;
    std::vector<float> weights_;
};

}  // namespace rigbake
