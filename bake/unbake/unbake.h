// From a baked file back to a scene, through the runtime's C API.
#pragma once

#include "bake/context.h"
#include "formats/scene/source.h"
#include "rbk/clip.h"

namespace rigbake {

struct UnbakeOptions {
    uint32_t level = 0;     ///< Of detail; the asset must have it.
    bool in_place = false;  ///< Leave root motion out of the clips, instead of putting it back.
};

/// The skeleton, the meshes and the clips, as a canonical scene. The clips are what the runtime plays.
Scene unbake_scene(const rbk_asset& asset, const Context& context, UnbakeOptions options = {});

/// The parts of that.
void unbake_materials(const rbk_asset& asset, Scene& scene);
void unbake_meshes(const rbk_asset& asset, uint32_t level, Scene& scene);
/// For any handle that gives poses of `skeleton`.
Clip unbake_clip(const rbk_clip& baked, const Scene& skeleton, std::string name, bool in_place = false);

/// Warns where a clip of the baked `file` drives the skin through itself.
void judge_baked_intersections(const rbk_asset& asset, const std::string& file, const Context& context,
                               Diagnostics& diagnostics);

/// Adds a root for each path, with a mesh of lines that stays within `tolerance_metres` of it.
void add_paths_as_lines(const rbk_asset& asset, double tolerance_metres, Scene& scene, Diagnostics& diagnostics);

/// The cooked physics in glTF's terms. `scene` starts with the asset's joints, and gains nodes for the colliders and
/// constraints, and meshes for hulls. What glTF cannot say gets a warning.
SourcePhysics unbake_physics(const rbk_asset& asset, Scene& scene, Diagnostics& diagnostics);

/// One of the runtime's structs that open with their size, filled in by `describe`.
template <class Info, class Describe, class... Arguments>
Info described(Describe describe, Arguments... arguments) {
    Info info{};
    info.size = sizeof(Info);
    describe(arguments..., &info);
    return info;
}

}  // namespace rigbake
