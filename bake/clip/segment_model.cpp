// Poses a linkage at the frames of one segment.
#include "bake/clip/linkage.h"

namespace rigbake {
namespace {

// A joint shrunk below this share of its rest scale is modelled at that share, so that it keeps a usable pose.
constexpr double kLeastScale = 0.05;
// This gave the fewest bytes on real clips.
constexpr float kLeakPerSquaredTurn = 0.6f;

// Matrices are by columns here.
RBK_INLINE Float3 through(const Float33& m, Float3 v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
RBK_INLINE Float33 through(const Float33& a, const Float33& b) {
    return {through(a, b.x), through(a, b.y), through(a, b.z)};
}

Float33 matrix_of(Quat q) {
    // Exporters leave noise such as 1e-20, whose products would be denormal and slow.
    for (double* number : {&q.x, &q.y, &q.z, &q.w}) *number = std::abs(*number) < 1e-9 ? 0 : *number;
    const Affine m = to_affine({.rotation = q});
    return {to_float3(m.x), to_float3(m.y), to_float3(m.z)};
}

// The turns that a unit of p along each axis makes, in the space that r(p) turns into, are 4 / (1 + p'p) times the
// columns of this rotation, whose square is r(p).
RBK_INLINE Float33 half_rotation(Float3 p) {
    const float square = dot(p, p), inverse = 1 / (1 + square), own = (1 - square) * inverse;
    const Float3 q = p * (2 * inverse);
    return {Float3{own, q.z, -q.y} + q * p.x, Float3{-q.z, own, q.x} + q * p.y, Float3{q.y, -q.x, own} + q * p.z};
}

struct JointFrames {
    Series33 axes;
    Series3 offset;  // from the joint of the nearest body above it
};

class LinkagePoser {
public:
    LinkagePoser(const Linkage& linkage, std::span<const Spectrum> values, SegmentModel& model)
        : linkage_(linkage), nodes_(linkage.meter.rig().nodes), values_(values), model_(model), joints_(nodes_.size()) {
        world_.axes.x.x = world_.axes.y.y = world_.axes.z.z = first_lanes(model.basis->frames);
    }

    RBK_INLINE void pose() {
        for (uint32_t joint = 0; joint < nodes_.size(); ++joint) pose_joint(joint);
        for (const LinkBody& body : linkage_.bodies) {
            for (size_t i = body.first_point; i < body.first_point + body.point_count; ++i) {
                const LinkPoint& point = linkage_.points[i];
                const Series33& axes = joints_[point.joint].axes;
                const Series3& origin = (point.joint == body.joint ? world_ : joints_[point.joint]).offset;
                const Float3 position = to_float3(point.position);
                Series3& out = model_.points[i];
                RIGBAKE_EACH_LANE (t) out.set(t, origin[t] + through(axes[t], position));
            }
        }
    }

private:
    // Whether the next channel is for this part of the joint.
    bool is_next(uint32_t joint, Property property, uint32_t component) const {
        if (next_ == values_.size()) return false;
        const Channel& channel = linkage_.plan.channels[next_];
        return channel.target == joint && channel.property == property && channel.component == component;
    }

    RBK_INLINE void take_values(double base, Series& out) {
        const Spectrum& values = values_[next_++];
        RIGBAKE_EACH_LANE (t) out[t] = static_cast<float>(base + values[t]);
    }

    // A translation or a scale. Parts without a channel stay as they start.
    RBK_INLINE void take_vector(uint32_t joint, Property property, Vec3 rest, Vec3 start, const Series33& outer,
                                Series3& out) {
        for (uint32_t axis = 0; axis < 3; ++axis) {
            Series& part = axis == 0 ? out.x : axis == 1 ? out.y : out.z;
            if (!is_next(joint, property, axis)) {
                part.fill(static_cast<float>(start[axis]));
                continue;
            }
            if (property == Property::kTranslation)
                model_.channels[next_].direction = axis == 0 ? outer.x : axis == 1 ? outer.y : outer.z;
            take_values(rest[axis], part);
        }
    }

    RBK_INLINE void pose_joint(uint32_t joint) {
        const Node& node = nodes_[joint];
        const Transform& start = linkage_.start.joints[joint];
        const Series33& outer = (node.parent == kNone ? world_ : joints_[node.parent]).axes;
        const Series3& behind =
            (node.parent == kNone || linkage_.own_bodies[node.parent] != kNone ? world_ : joints_[node.parent]).offset;
        JointFrames& own = joints_[joint];
        take_vector(joint, Property::kTranslation, node.rest.translation, start.translation, outer, vector_);
        RIGBAKE_EACH_LANE (t) own.offset.set(t, behind[t] + through(outer[t], vector_[t]));
        const uint32_t body = linkage_.own_bodies[joint];
        if (body != kNone) {
            if (linkage_.bodies[body].parent != kNone) model_.bodies[body].offset = own.offset;
            measure_outer(outer, model_.bodies[body].trust);
        }
        if (is_next(joint, Property::kRotation, 0)) {
            turn_joint(outer, own.axes, model_.bodies[body].leak);
        } else {
            const Float33 turn = matrix_of(start.rotation);
            RIGBAKE_EACH_LANE (t) own.axes.set(t, through(outer[t], turn));
        }
        take_vector(joint, Property::kScale, node.rest.scale, start.scale, outer, vector_);
        scale_axis(vector_.x, node.rest.scale.x, own.axes.x);
        scale_axis(vector_.y, node.rest.scale.y, own.axes.y);
        scale_axis(vector_.z, node.rest.scale.z, own.axes.z);
    }

    RBK_INLINE static void scale_axis(const Series& scale, double rest, Series3& axis) {
        const auto least = static_cast<float>(kLeastScale * (rest == 0 ? 1 : std::abs(rest)));
        RIGBAKE_EACH_LANE (t)
            axis.set(t, axis[t] * std::copysign(least + positive_part(std::abs(scale[t]) - least), scale[t]));
    }

    // What a parent's matrix does to a turn is a rotation if it has even scale, whatever its handedness.
    RBK_INLINE void measure_outer(const Series33& outer, Series& trust) {
        constexpr float kLeastSquare = 1e-30f;
        RIGBAKE_EACH_LANE (t) {
            const Float33 m = outer[t];
            const float xx = dot(m.x, m.x), yy = dot(m.y, m.y), zz = dot(m.z, m.z), mean = (xx + yy + zz) / 3;
            const float uneven = higher(higher(std::abs(xx - mean), std::abs(yy - mean)), std::abs(zz - mean));
            const float skew =
                higher(higher(std::abs(dot(m.x, m.y)), std::abs(dot(m.x, m.z))), std::abs(dot(m.y, m.z)));
            const float inverse = only_if(mean > kLeastSquare, 1 / (mean + kLeastSquare));
            turn_factors_[t] = std::copysign(std::sqrt(inverse), dot(m.x, cross(m.y, m.z)));
            trust[t] = positive_part((mean - 3 * (uneven + skew)) * inverse);
        }
    }

    RBK_INLINE void turn_joint(const Series33& outer, Series33& axes, Series& leak) {
        const RotationAxes& sides = linkage_.axes[linkage_.plan.channels[next_].track];
        const Float33 a = matrix_of(sides.a), b = matrix_of(sides.b);
        ChannelModel* channels = &model_.channels[next_];
        take_values(0, vector_.x), take_values(0, vector_.y), take_values(0, vector_.z);
        RIGBAKE_EACH_LANE (t) {
            const Float3 p = vector_[t];
            const Float33 half = half_rotation(p), turned = through(through(outer[t], a), half);
            const float factor = turn_factors_[t] * 4 / (1 + dot(p, p));
            channels[0].direction.set(t, turned.x * factor);
            channels[1].direction.set(t, turned.y * factor);
            channels[2].direction.set(t, turned.z * factor);
            axes.set(t, through(through(turned, half), b));
        }
        set_leaks(leak);
    }

    // A correction that is right at two frames is wrong between them, the more so the further the joint turns.
    RBK_INLINE void set_leaks(Series& leak) const {
        for (size_t t = 1; t < model_.basis->frames; ++t) {
            const Float3 a = vector_[t - 1], b = vector_[t];
            const float squared_turn = 16 * dot(a - b, a - b) / ((1 + dot(a, a)) * (1 + dot(b, b)));
            leak[t] = lower(kLeakPerSquaredTurn * squared_turn, 1.0f);
            leak[t - 1] = higher(leak[t - 1], leak[t]);
        }
    }

    JointFrames world_;  // zero past the last frame, which makes all below it so
    Series3 vector_;
    Series turn_factors_{};
    const Linkage& linkage_;
    const std::vector<Node>& nodes_;
    std::span<const Spectrum> values_;
    SegmentModel& model_;
    std::vector<JointFrames> joints_;
    size_t next_ = 0;  // channel
};

}  // namespace

SegmentModel model_segment(const Linkage& linkage, size_t segment) {
    const FrameRange frames = linkage.timeline.segment(segment);
    const std::vector<Spectrum> values = channel_values(linkage, frames);
    SegmentModel model{&segment_basis(frames.count), std::vector<ChannelModel>(values.size()),
                       std::vector<BodyModel>(linkage.bodies.size()), std::vector<Series3>(linkage.points.size())};
    LinkagePoser poser(linkage, values, model);
    on_widest_lanes([&] {
        for (size_t i = 0; i < values.size(); ++i) {
            model.channels[i].spectrum = model.basis->analyse(values[i]);
            model.channels[i].amplitude = amplitude(values[i]);
        }
        poser.pose();
    });
    return model;
}

}  // namespace rigbake
