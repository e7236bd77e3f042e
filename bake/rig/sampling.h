// Playing a source clip: its poses, the times at which to look at it, and its frame rate.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bake/context.h"
#include "formats/scene/evaluate.h"

namespace rigbake {

inline Location clip_location(const Clip& clip) { return {clip.file, "clip '" + clip.name + "'"}; }

/// The rest pose, with what the clip animates at that time.
Pose evaluate_clip(const Scene& scene, const Clip& clip, double seconds, Side side = Side::kAfter);

/// `evaluate_track` for times that mostly ascend. It keeps its place and needs no trigonometry, and agrees with that
/// function to about 1e-12. The track must outlive it.
class TrackPlayer {
public:
    explicit TrackPlayer(const Track& track) : track_(&track) {}

    std::array<double, 4> at(double seconds, Side side = Side::kAfter);
    const Track& track() const { return *track_; }

private:
    bool find_keys(double seconds);

    const Track* track_;
    size_t key_ = 0;
    double start_ = 0, end_ = 0;           // the times of that key and the next, once they are found
    std::array<double, 4> from_{}, to_{};  // their values
    double cosine_ = 1;
    bool smooth_end_ = false;  // no jump follows
};

/// `evaluate_clip` in the same way. Making one reads every key; copying one does not, so give each task a copy.
class SourcePlayer {
public:
    SourcePlayer(const Scene& rig, const Clip& clip);

    /// Valid until the next call.
    const Pose& at(double seconds, Side side = Side::kAfter);

private:
    Pose pose_;
    std::vector<TrackPlayer> moving_;
};

/// Evaluates single joints of a clip. It refers to the clip's tracks, so they must not change while it lives.
class JointCurves {
public:
    JointCurves(const Scene& rig, const Clip& clip);

    /// Null if the clip has no such track.
    const Track* track(uint32_t joint, Property property) const {
        return tracks_[joint][static_cast<size_t>(property)];
    }
    Transform local(uint32_t joint, double seconds, Side side = Side::kAfter) const;
    /// The identity for kNone.
    Affine model(uint32_t joint, double seconds, Side side = Side::kAfter) const;
    /// The times of the keys that move the joint, its parents' included, with 0 and the duration: ascending, distinct.
    std::vector<double> key_times(uint32_t joint) const;

private:
    const Scene& rig_;
    double duration_;
    std::vector<std::array<const Track*, 3>> tracks_;
};

/// The first of `preferred` and the usual frame rates for which `fits` holds, or 0. A `preferred` of 0 is skipped.
double usual_rate(double preferred, const std::function<bool(double rate)>& fits);
/// Whether each of `times` from `start` on is within `slack_frames` of a frame, when frames are counted from `start`.
bool on_frames(std::span<const double> times, double start, double rate, double slack_frames);
/// Frames a second: the clip's own rate, or else the commonest spacing of its keys, multiplied up to `at_least`.
double sampling_rate(const Clip& clip, double at_least);

/// From 0 to exactly `duration`.
std::vector<double> even_times(double duration, size_t intervals);
/// Every key, the instant before each jump, and enough times between keys that no joint turns far from one to the next.
std::vector<double> motion_times(const Clip& clip);

struct Moment {
    uint32_t clip = kNone;  ///< kNone is the rest pose.
    double seconds = 0;
    double share = 0;  ///< Its part in an average, in which every clip counts alike. The rest pose has none.
};

/// The rest pose, and then the `motion_times` of each clip.
std::vector<Moment> all_moments(const Scene& rig);
/// Up to `most` + 1 even times through one clip, both ends among them. They have no shares.
std::vector<Moment> frame_moments(const Scene& rig, uint32_t clip, size_t most);

struct ModelPose {
    std::vector<Affine> model;
    std::vector<double> morphs;
    /// From `for_each_moment`: the joints that may differ from the pose before, which in the first are all.
    std::vector<uint32_t> changed = {};
};

/// Visits the moments in order.
void for_each_moment(const Scene& rig, std::span<const Moment> moments,
                     const std::function<void(const Moment& moment, const ModelPose& pose)>& visit);
/// The number of parts that parallel work on moments is divided into. It is fixed, so that sums do not depend on
/// threads.
inline constexpr size_t kMomentParts = 8;
/// Visits the moments in parallel; those of one part come in order, on one thread.
void for_each_moment(const Scene& rig, std::span<const Moment> moments, const Context& context,
                     const std::function<void(size_t part, const Moment& moment, const ModelPose& pose)>& visit);

}  // namespace rigbake
