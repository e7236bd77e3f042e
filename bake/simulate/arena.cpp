#include "bake/simulate/arena.h"

#include <fmt/format.h>

#include "formats/base/codes/input.h"
#include "formats/base/codes/run.h"
#include "formats/base/codes/simulate.h"
#include "formats/base/euler.h"
#include "formats/base/text.h"
#include "formats/rbk/convert.h"
#include "rbk/clip.h"

namespace rigbake::simulate {
namespace {

bool start_in_clip(Arena& arena, const Reference& name, double seconds, Diagnostics& diagnostics) {
    rbk_clip clip;
    rbk_clip_get(&arena.asset, name.indices[0], &clip);
    const double duration = rbk_clip_duration(&clip);
    if (seconds > duration + 1e-6) {
        return diagnostics.error(
            codes::kBadValue, name.where,
            fmt::format("the clip lasts {:g} s, so it has no moment {} s; choose an earlier 'time'", duration,
                        seconds));
    }
    const auto joints = static_cast<uint32_t>(arena.first_pose.size());
    const auto model_at = [&](double time) {
        std::vector<rbk_matrix> model(joints);
        rbk_clip_sample(&clip, time, arena.first_pose.data(), joints);
        rbk_local_to_model(&arena.asset, arena.first_pose.data(), model.data(), joints);
        return model;
    };
    const double elapsed = std::min(seconds, arena.seconds_at(1));
    const std::vector<rbk_matrix> earlier = model_at(seconds - elapsed), now = model_at(seconds);
    return arena.world.start_from_pose(arena.instance, now.data(), elapsed > 1e-4 ? earlier.data() : nullptr,
                                       narrow(elapsed), joints) ||
           diagnostics.error(codes::kBadValue, name.where, "no body can take this pose; choose another moment");
}

}  // namespace

Rigid rigid_of(const rbk_placement& placement) {
    return {normalised(to_quat(placement.rotation)), to_vec3(placement.position)};
}

rbk_placement placement_of(const Rigid& frame) {
    rbk_placement placement;
    store_floats(placement.rotation, frame.rotation);
    store_floats(placement.position, frame.position);
    return placement;
}

uint32_t layer_mask(const std::vector<Reference>& layers) {
    uint32_t mask = layers.empty() ? ~0u : 0;
    for (const Reference& reference : layers) {
        for (const uint32_t layer : reference.indices) mask |= 1u << layer;
    }
    return mask;
}

std::optional<Arena> Arena::create(const rbk_asset& asset, const std::string& file, Diagnostics& diagnostics) {
    rbk_physics physics;
    if (rbk_physics_get(&asset, &physics) != RBK_OK || rbk_physics_count(&physics, RBK_PHYSICS_BODY) == 0) {
        diagnostics.error(codes::kNoPhysics, {file},
                          "it has no bodies; author some, add them in a recipe, or bake it with --ragdoll");
        return std::nullopt;
    }
    std::optional<rbk::bullet::World> world = rbk::bullet::World::create(asset);
    const std::optional<rbk::bullet::Instance> instance = world ? world->add(asset) : std::nullopt;
    if (!world || !instance) {
        diagnostics.error(codes::kBadBakedFile, {file}, "its physics holds impossible numbers; bake it again");
        return std::nullopt;
    }
    Arena arena{std::move(*world), *instance, asset, physics, {sizeof(rbk_world_info)}};
    rbk_world_describe(&physics, &arena.settings);
    for (rbk_physics_part part = 0; part < arena.names.size(); ++part) {
        for (uint32_t i = 0; i < rbk_physics_count(&physics, part); ++i) {
            arena.names[part].emplace_back(rbk_physics_name(&physics, part, i));
        }
    }
    rbk_body_info body{sizeof body};
    for (uint32_t i = 0; rbk_body_describe(&physics, i, &body) == RBK_OK; ++i) arena.bodies.push_back(body);
    rbk_constraint_info tie{sizeof tie};
    for (uint32_t i = 0; rbk_constraint_describe(&physics, i, &tie) == RBK_OK; ++i) arena.constraints.push_back(tie);
    rbk_character_info character{sizeof character};
    for (uint32_t i = 0; rbk_character_describe(&physics, i, &character) == RBK_OK; ++i) {
        arena.character_bodies.push_back(character.body);
    }
    arena.first_pose.assign(rbk_rest_pose(&asset), rbk_rest_pose(&asset) + rbk_count(&asset, RBK_JOINT));
    return arena;
}

void Arena::add_floor(double height) {
    floor = world.add_floor(narrow(height));
    bodies.push_back({.joint = RBK_NONE, .carrier = RBK_NONE, .origin = rbk::bullet::kOrigin});
    for (const rbk_physics_part part : {RBK_PHYSICS_BODY, RBK_PHYSICS_COLLIDER}) {
        std::set<std::string> taken(names[part].begin(), names[part].end());
        names[part].push_back(claim_name("floor", taken));
    }
}

bool Arena::begin(const Start& start, Diagnostics& diagnostics) {
    if (start.clip && !start_in_clip(*this, *start.clip, start.time, diagnostics)) return false;
    const Rigid shift{from_euler(start.rotation), start.position};
    const auto turned = [&](rbk::bullet::Vector v) { return vector_of(rotate(shift.rotation, vec3_of(v))); };
    for (uint32_t i = 0; i < bodies.size(); ++i) {
        const rbk::bullet::BodyState state = body(i);
        if (start.position != Vec3{} || start.rotation != Vec3{}) {
            world.teleport(i, placement_of(shift * rigid_of(state.placement)));
            if (state.type == RBK_BODY_TYPE_DYNAMIC)
                world.set_velocity(i, turned(state.velocity), turned(state.angular_velocity));
        }
        first_frames.push_back(frame(i));
    }
    return true;
}

}  // namespace rigbake::simulate
