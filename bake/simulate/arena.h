// An asset in a running world, seen in a scenario's terms: by name, in degrees, and from each body's authored frame.
#pragma once

#include "bake/geometry/rigid.h"
#include "bake/simulate/scenario.h"
#include "rbk/bullet.hpp"

namespace rigbake::simulate {

inline Vec3 vec3_of(rbk::bullet::Vector v) { return {v.x, v.y, v.z}; }
inline rbk::bullet::Vector vector_of(Vec3 v) { return {narrow(v.x), narrow(v.y), narrow(v.z)}; }
Rigid rigid_of(const rbk_placement& placement);
rbk_placement placement_of(const Rigid& frame);
/// Every layer, if there are no references.
uint32_t layer_mask(const std::vector<Reference>& layers);

struct Arena {
    /// Fails, with an error, if the asset has no bodies or has damaged ones. The asset must outlive the arena.
    static std::optional<Arena> create(const rbk_asset& asset, const std::string& file, Diagnostics& diagnostics);

    /// It becomes the last body, named "floor" if that is free.
    void add_floor(double height);
    /// Poses and moves the bodies that are not static. `start` is bound.
    bool begin(const Start& start, Diagnostics& diagnostics);

    double step_rate() const { return settings.step_rate; }
    double seconds_at(uint32_t step) const { return step / step_rate(); }
    /// The nearest whole number of steps.
    uint32_t step_at(double seconds) const { return static_cast<uint32_t>(std::round(seconds * step_rate())); }
    rbk::bullet::BodyState body(uint32_t index) const { return world.body(index).value_or(rbk::bullet::BodyState{}); }
    rbk::bullet::ConstraintState constraint(uint32_t index) const {
        return world.constraint(index).value_or(rbk::bullet::ConstraintState{});
    }
    /// Model from the frame that the body was authored in.
    Rigid frame(uint32_t index) const { return rigid_of(body(index).placement) * rigid_of(bodies[index].origin); }
    const std::string& name(rbk_physics_part part, uint32_t index) const { return names[part][index]; }

    rbk::bullet::World world;
    rbk::bullet::Instance instance;
    rbk_asset asset;
    rbk_physics physics;
    rbk_world_info settings;
    std::vector<rbk_body_info> bodies;
    std::vector<rbk_constraint_info> constraints;
    std::vector<uint32_t> character_bodies;
    std::array<std::vector<std::string>, RBK_PHYSICS_LAYER + 1> names;
    uint32_t floor = RBK_NONE;
    std::vector<Rigid> first_frames;
    std::vector<rbk_transform> first_pose;  ///< Which the joints without bodies keep.
};

/// Fills in every reference of the scenario, with an error for each that names nothing.
bool bind(Scenario& scenario, const Arena& arena, Diagnostics& diagnostics);

}  // namespace rigbake::simulate
