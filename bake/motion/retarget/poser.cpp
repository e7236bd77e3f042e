#include "bake/motion/retarget/poser.h"

#include <algorithm>

#include "formats/base/trig.h"

namespace rigbake::retarget {
namespace {

// The part of a turn that is about X. It fades out towards a half turn and towards a full swing, where it would jump.
double roll_of(Quat turn) {
    if (turn.w < 0) turn = -turn;
    const double angle = 2 * trig::atan2(turn.x, turn.w);
    return angle * fade(std::abs(angle), radians(130), kPi) * fade(turn.y * turn.y + turn.z * turn.z, 0.7, 0.95);
}

}  // namespace

Vec3 local_point(const Affine& model, Vec3 point) { return transform_point(inverse(model).value_or(Affine{}), point); }

Poser::Poser(const Scene& rig, const Linkage& linkage, const Body* body)
    : rig_(rig),
      linkage_(linkage),
      body_(body),
      turns_(rig.nodes.size()),
      slides_(rig.nodes.size()),
      held_(rig.nodes.size()),
      node_frames_(linkage.node_axes.size()),
      frames_(rig.nodes.size()),
      locals_(linkage.locals),
      model_(rig.nodes.size()) {
    for (uint32_t joint = 0; joint < rig.nodes.size(); ++joint) {
        const Drive& drive = linkage.drives[joint];
        const Axes& axes = linkage.joint_axes[joint];
        const Vec3 scale = locals_[joint].scale;
        turns_[joint] = drive.from != kNone;
        sources_.insert(sources_.end(), {drive.from, drive.to});
        undo_axes_.push_back(conjugate(frame_of(scaled(axes.x, scale), scaled(axes.z, scale))));
        if (carrier(joint) != kNone) held_[joint] = local_point(body->model[carrier(joint)], body->at(joint));
    }
    std::ranges::sort(sources_);
    sources_.erase(std::unique(sources_.begin(), sources_.end()), sources_.end());
    std::erase(sources_, kNone);
    for (const Slide& slide : linkage.slides) slides_[slide.joint] = &slide;
    if (body) {
        held_[body->roles.hips] = local_point(body->model[body->roles.hips], body->centre(body->model));
        const auto at_rest = [&](uint32_t joint) { return frame_of(body->model[joint], linkage.joint_axes[joint]); };
        for (const Twist& twist : linkage.twists) {
            turns_[twist.joint] = true;
            twists_at_rest_.push_back(conjugate(at_rest(twist.before)) * at_rest(twist.after));
        }
    }
    // Roles that a recipe has crossed can make a ring of carriers; a pass that places nothing then gives up on them.
    std::vector<bool> placed(rig.nodes.size());
    const auto ready = [&](uint32_t joint) { return joint == kNone || placed[joint]; };
    for (bool stuck = false; order_.size() < placed.size();) {
        const size_t before = order_.size();
        for (uint32_t joint = 0; joint < placed.size(); ++joint) {
            if (placed[joint] || !ready(rig.nodes[joint].parent) || !(stuck || ready(carrier(joint)))) continue;
            placed[joint] = true;
            order_.push_back(joint);
        }
        stuck = order_.size() == before;
    }
}

bool Poser::moves(uint32_t joint) const {
    return slides_[joint] || carrier(joint) != kNone || (body_ && joint == body_->roles.hips);
}

void Poser::find_frames(std::span<const Affine> source_model) {
    for (const uint32_t node : sources_) {
        const Affine& model = source_model[node];
        const Axes& axes = linkage_.node_axes[node];
        const auto [from, to] = linkage_.aims[node];
        const Vec3 x =
            to == kNone ? transform_vector(model, axes.x) : source_model[to].origin - source_model[from].origin;
        node_frames_[node] = linkage_.turn * frame_of(x, transform_vector(model, axes.z));
    }
    for (size_t joint = 0; joint < frames_.size(); ++joint) {
        const Drive& drive = linkage_.drives[joint];
        if (drive.from == kNone) continue;
        frames_[joint] = node_frames_[drive.from];
        if (drive.to != kNone) frames_[joint] = slerp(frames_[joint], node_frames_[drive.to], drive.share);
    }
}

void Poser::bend_legs(const Correction& correction) {
    for (size_t side = 0; side < 2; ++side) {
        const Limb& leg = body_->roles.sides[side].leg;
        Quat &thigh = frames_[leg.upper], &shin = frames_[leg.lower];
        const Vec3 whole = rotate(thigh, kX) * distance(body_->at(leg.upper), body_->at(leg.lower)) +
                           rotate(shin, kX) * distance(body_->at(leg.lower), body_->at(leg.end));
        const std::array<Quat, 2> turns = bend_turns(correction.leg(side), rotate(thigh, kZ), whole);
        thigh = turns[0] * thigh;
        shin = turns[1] * shin;
    }
}

void Poser::roll_twist_bones() {
    for (size_t i = 0; i < linkage_.twists.size(); ++i) {
        const Twist& twist = linkage_.twists[i];
        const Quat bent = conjugate(frames_[twist.before]) * frames_[twist.after], undo = conjugate(twists_at_rest_[i]);
        // Either way round, the turn is seen from the frame of the bone itself.
        const double roll = roll_of(twist.bone == twist.before ? bent * undo : undo * bent);
        frames_[twist.joint] = frames_[twist.bone] * axis_angle(kX, roll * twist.share);
    }
}

// Captured toes flap about, and would lever a long shoe off the floor.
void Poser::lay_toes(uint32_t toes, double on_floor) {
    if (on_floor == 0 || toes == kNone || !turns_[toes]) return;
    const Quat frame = frames_[toes];
    const double dip = trig::atan2(-rotate(frame, kZ).y, rotate(frame, kY).y);
    // Toes that point straight down or back belong to someone who kneels or lies.
    if (dip > 0) frames_[toes] = frame * axis_angle(kX, -dip * on_floor * fade(dip, radians(50), radians(110)));
}

void Poser::pose(std::span<const Transform> source, std::span<const Affine> source_model, const Placing& placing) {
    find_frames(source_model);
    Vec3 centre = placing.centre;
    if (placing.correction) {
        centre += placing.correction->hips() * body_->leg_metres;
        bend_legs(*placing.correction);
    }
    for (size_t side = 0; body_ && side < 2; ++side)
        lay_toes(body_->roles.sides[side].toes, placing.toes_on_floor[side]);
    roll_twist_bones();
    for (const uint32_t joint : order_) {
        const uint32_t parent = rig_.nodes[joint].parent;
        const Affine above = parent == kNone ? Affine{} : model_[parent];
        Transform& local = locals_[joint];
        if (turns_[joint]) {
            const Axes wanted = axes_of(above, frames_[joint]);
            const Quat turn = frame_of(wanted.x, wanted.z) * undo_axes_[joint];
            local.rotation = dot(turn, local.rotation) < 0 ? -turn : turn;
        }
        if (const Slide* slide = slides_[joint]) {
            const Transform& usual = linkage_.locals[joint];
            const Vec3 held =
                slide->anchor == kNone ? slide->held : transform_point(source_model[slide->anchor], slide->held);
            const Vec3 shift = rotate(linkage_.turn, source_model[slide->node].origin - held) * linkage_.scale;
            local.translation = usual.translation + local_point(above, above.origin + shift);
            Vec3 growth;
            for (size_t axis = 0; axis < 3; ++axis)
                growth[axis] = slide->scale[axis] == 0 ? 1 : source[slide->node].scale[axis] / slide->scale[axis];
            const Affine turned = to_affine({.rotation = slide->axes});
            for (size_t axis = 0; axis < 3; ++axis)
                local.scale[axis] = usual.scale[axis] * length(scaled(growth, turned.axis(axis)));
        } else if (carrier(joint) != kNone) {
            local.translation = local_point(above, transform_point(model_[carrier(joint)], held_[joint]));
        } else if (moves(joint)) {
            local.translation = local_point(above, centre - transform_vector(above * to_affine(local), held_[joint]));
        }
        model_[joint] = above * to_affine(local);
    }
}

}  // namespace rigbake::retarget
