// A linear model of how errors in channels move the measured points. It steers the encoder; only `verify_segment`
// decides whether the bound holds.
//
// A joint can take up most of the error of those above it by turning a little the other way. The best such
// correction follows from treating each point as a mass and each channel as a free hinge or slide, which is
// Featherstone's articulated-body algorithm ("Rigid Body Dynamics Algorithms", chapter 7). What a channel's error then
// costs is its inertia with everything below it free, which is far less than with everything rigid.
#pragma once

#include <span>

#include "bake/clip/basis.h"
#include "bake/clip/rotation_axes.h"

namespace rigbake {

/// A joint with moving translation or rotation, together with the still joints that it carries.
struct LinkBody {
    uint32_t joint = 0;
    uint32_t parent = kNone;  ///< A body.
    uint32_t first_channel = 0, channel_count = 0;
    uint32_t first_point = 0, point_count = 0;
};

struct LinkPoint {
    uint32_t joint = 0;
    Vec3 position;       ///< In the joint's space.
    float emphasis = 1;  ///< Multiplies its squared error.
};

/// What the model keeps for a whole clip. It refers to its arguments.
struct Linkage {
    Linkage(const ErrorMeter& error_meter, const TrackPlan& track_plan, const Timeline& frame_times,
            SourcePlayer source);

    const ErrorMeter& meter;
    const TrackPlan& plan;
    const Timeline& timeline;
    Pose start;                        ///< Which all that has no channel keeps.
    std::vector<LinkBody> bodies;      ///< Parents first.
    std::vector<uint32_t> own_bodies;  ///< For each joint; kNone for one that is only carried.
    std::vector<LinkPoint> points;
    std::vector<RotationAxes> axes;  ///< For each moving track; only rotations use theirs.
    /// Scales and weights are not in any body. Each has a lever here, and the others have 0.
    std::vector<double> loose_levers;
};

/// A small rigid motion in model space, about a body's joint.
struct TwistSeries {
    Series3 turn, move;
};

struct ChannelModel {
    Spectrum spectrum{};  ///< The source's coefficients.
    Series3 direction;    ///< The turn or the move that one unit of it makes.
    TwistSeries gain;     ///< Its best correction is minus the product of this with the error so far.
    float amplitude = 0;  ///< Its largest value.
    float inertia = 0;    ///< The cost of a squared unit of error in it, on average over the frames.
};

struct BodyModel {
    Series3 offset;  ///< From its parent body's joint.
    Series leak{};   ///< The share of the error above it that it cannot take up between frames, squared.
    Series trust{};  ///< 1, falling to 0 where uneven scale makes the model wrong.
};

/// The model in one segment. Lanes past its last frame are zero.
struct SegmentModel {
    const SegmentBasis* basis = nullptr;
    std::vector<ChannelModel> channels;
    std::vector<BodyModel> bodies;
    std::vector<Series3> points;  ///< From their body's joint.
};

/// The source's value of every channel, at each frame of a segment.
std::vector<Spectrum> channel_values(const Linkage& linkage, FrameRange frames);

/// Without the gains and inertias.
SegmentModel model_segment(const Linkage& linkage, size_t segment);

/// Fills in the gains and inertias. `masses` says how much each point matters, and `eagerness`, from 0 to 1, how much
/// of its best correction each channel makes.
void articulate(const Linkage& linkage, std::span<const float> masses, std::span<const float> eagerness,
                SegmentModel& model);

}  // namespace rigbake
