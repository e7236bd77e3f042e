#include "bake/simulate/recording.h"

#include <algorithm>

namespace rigbake::simulate {
namespace {

/// To a millionth, which prints far shorter than a float's exact value.
void push_rounded(Value& row, std::span<const float> numbers) {
    for (const double number : numbers) row.push(std::round(number * 1e6) / 1e6 + 0.0);
}

}  // namespace

Recorder::Recorder(const Stage& stage, uint32_t steps)
    : stage_(stage), body_count_(rbk_physics_count(&stage.physics, RBK_PHYSICS_BODY)) {
    has_poses_ = std::ranges::any_of(stage.bodies, [](const rbk_body_info& body) {
        return body.joint != RBK_NONE && body.type != RBK_BODY_TYPE_STATIC;
    });
    const size_t numbers = 7 * body_count_ + (has_poses_ ? 10 * stage.first_pose.size() : 0);
    stride_ = static_cast<uint32_t>(steps / std::max<size_t>(kMostRecordedNumbers / numbers, 1) + 1);
}

void Recorder::record(uint32_t step) {
    if (step % stride_ != 0) return;
    Value& frame = frames_.push(Value::array());
    for (uint32_t i = 0; i < body_count_; ++i) {
        const rbk_placement placement = stage_.body(i).placement;
        push_rounded(frame, placement.position);
        push_rounded(frame, placement.rotation);
    }
    if (!has_poses_) return;
    // The world's own `read_pose` would give the bodies as they are drawn, a step behind.
    std::vector<rbk_placement> placements(body_count_);
    for (uint32_t i = 0; i < body_count_; ++i) placements[i] = stage_.body(i).placement;
    std::vector<rbk_transform> pose = stage_.first_pose;
    std::vector<rbk_matrix> model(pose.size());
    rbk_physics_pose_joints(&stage_.physics, placements.data(), static_cast<uint32_t>(body_count_), pose.data(),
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
        Value::object({{"step", stage_.seconds_at(stride_)},
                       {"bodies", Value::array_of(std::span(stage_.names[RBK_PHYSICS_BODY]).first(body_count_))}});
    if (stage_.floor != RBK_NONE) file.set("floor", stage_.body(stage_.floor).placement.position[1]);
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
