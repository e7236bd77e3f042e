// A small rig whose clips have closed forms, baked in memory and opened.
#pragma once

#include <functional>

#include "bake/motion/library.h"
#include "bake/rig/sampling.h"
#include "rbk/play.h"
#include "tests/support/expect.h"

namespace rigbake::test {

/// The hips stand a metre up, with the others below them.
enum PuppetJoint : uint8_t { kArmature, kHips, kArm, kHand, kLeftFoot, kRightFoot };
/// What the codec may add to a position, at the default tolerance.
inline constexpr double kPuppetSlack = 1e-4;

/// With one morph, "smile", on the arm, and no clips.
Scene puppet();
Clip& add_clip(Scene& scene, const std::string& name, double duration);
/// Linear keys at `frames + 1` even times.
void add_moves(Clip& clip, uint32_t joint, int frames, const std::function<Vec3(double seconds)>& curve);
void add_turns(Clip& clip, uint32_t joint, int frames, const std::function<Quat(double seconds)>& curve);
/// A clip in which the hand is at (x, its own time, 0) from the arm, the smile is x, and the hips travel along Z.
Clip& add_clock_clip(Scene& scene, const std::string& name, double duration, double x, double metres = 0);

class PuppetBake {
public:
    /// `recipe` is the members of a JSON object, with single quotes for double.
    PuppetBake(const Scene& scene, std::string recipe, bool lint = false, std::vector<BakedFile> libraries = {});
    PuppetBake(const PuppetBake&) = delete;
    PuppetBake& operator=(const PuppetBake&) = delete;

    /// These throw if the bake failed.
    const rbk_asset* asset() const;
    rbk_clip clip(const char* name) const;
    rbk_playback_info info(const char* name) const;
    std::vector<rbk_transform> pose(const char* name, double seconds) const;
    std::vector<Affine> model(std::span<const rbk_transform> local) const;

    Diagnostics diagnostics;
    Bytes bytes;

private:
    rbk_asset asset_{};
};

/// What a mixer or a player writes to.
struct PuppetPose {
    rbk_transform joints[6]{};
    float smile = 0;

    rbk_pose_buffers buffers() { return {joints, &smile, 6, 1}; }
    double x() const { return joints[kHand].translation[0]; }
    double clock() const { return joints[kHand].translation[1]; }
};

/// Adds up steps: the place that they reach, and their events with `after` counted from the first.
struct StepLog {
    void run(double seconds, const std::function<rbk_status(rbk_step*)>& advance);
    std::vector<double> times_of(std::string_view name) const;

    double now = 0;
    rbk_motion place{};
    std::vector<rbk_event> events;
};

testing::AssertionResult same_times(const std::vector<double>& found, const std::vector<double>& expected,
                                    double tolerance = 1e-9);
inline Vec3 travel_of(const rbk_motion& motion) {
    return {motion.translation[0], motion.translation[1], motion.translation[2]};
}

}  // namespace rigbake::test
