#include "bake/simulate/recording.h"

#include <algorithm>

namespace rigbake::simulate {
namespace {

/// To a millionth, which prints far shorter than a float's exact value.
void push_rounded(Value& row, std::span<const float> numbers) {
    for (const double number : numbers) row.push(std::round(number * 1e6) / 1e6 + 0.0);
}

}  // namespace

Recorder::Recorder(const Arena& arena, uint32_t steps)
    : arena_(arena), body_count_(rbk_physics_count(&arena.physics, RBK_PHYSICS_BODY)) {
    has_poses_ = std::ranges::any_of(arena.bodies, [](const rbk_body_info& body) {
        return body.joint != RBK_NONE && body.type != RBK_BODY_TYPE_STATIC;
    });
    const size_t numbers = 7 * body_count_ + (has_poses_ ? 10 * arena.first_pose.size() : 0);
    stride_ = static_cast<uint32_t>(steps / std::max<size_t>(kMostRecordedNumbers / numbers, 1) + 1);
}

void Recorder::record(uint32_t step) {
    if (step % stride_ != 0) return;
    Value& frame = frames_.push(Value::array());
    for (uint32_t i = 0; i < body_count_; ++i) {
        const rbk_placement placement = arena_.body(i).placement;
        push_rounded(frame, placement.position);
        push_rounded(frame, placement.rotation);
    }
    if (!has_poses_) return;
    // The world's own `read_pose` would give the bodies as they are drawn, a step behind.
    std::vector<rbk_placement> placements(body_count_);
    for (uint32_t i = 0; i < body_count_; ++i) placements[i] = arena_.body(i).placement;
    std::vector<rbk_transform> pose = arena_.first_pose;
    std::vector<rbk_matrix> model(pose.size());
    rbk_physics_pose_joints(&arena_.physics, placements.data(), static_cast<uint32_t>(body_count_), pose.data(),
                            model.data(), static_cast<uint32_t>(pose.size()));
    Value& row = poses_.push(Value::array());
    for (const rbk_transform& local : pose) {
        push_rounded(row, local.rotation);
        push_rounded(row, local.translation);
        push_rounded(row, local.scale);
    }
}

Value Recorder::finish(const Value& events) && {
    Value file =
        Value::object({{"step", arena_.seconds_at(stride_)},
                       {"bodies", Value::array_of(std::span(arena_.names[RBK_PHYSICS_BODY]).first(body_count_))}});
    if (arena_.floor != RBK_NONE) file.set("floor", arena_.body(arena_.floor).placement.position[1]);
    Value& captions = file.set("events", Value::array());
    for (const Value& event : events.items()) {
        Value& caption = captions.push(Value::object({{"time", event["time"]}, {"text", event["text"]}}));
        if (event["constraint"].is_text()) caption.set("broken", event["constraint"]);
    }
    file.set("frames", std::move(frames_));
    if (has_poses_) file.set("poses", std::move(poses_));
    return file;
}

}  // namespace rigbake::simulate
