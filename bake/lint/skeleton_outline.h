// Compares skeletons by joint name, whether they come from a source or from a baked file.
#pragma once

#include <string>
#include <vector>

#include "bake/motion/library.h"
#include "formats/base/diagnostics.h"
#include "formats/scene/scene.h"
#include "rbk/core.h"

namespace rigbake {

struct OutlineJoint {
    std::string name;
    std::string key;  ///< What it is matched by, as when clips are merged: "mixamorig:Hips" is "hips".
    uint32_t parent = kNone;
    double length_metres = 0;  ///< From its parent, at rest.
    bool is_bone = true;       ///< False for meshes, cameras and the like, which another file need not have.
};

struct SkeletonOutline {
    std::string file;
    bool has_skin = false;  ///< Without one, nothing tells a bone from a camera or a light.
    std::vector<OutlineJoint> joints;
    BakedFile baked;  ///< For a reference: what the runtime would be given. Its skeleton is enough.
};

/// `rig` must be canonical.
SkeletonOutline outline_of(const Scene& rig);
SkeletonOutline outline_of(const rbk_asset& asset, const std::string& file);

/// Warns of bones that are missing, added, under another parent or of another length. Rest rotations are not
/// compared: files exported from one rig are saved in all sorts of poses.
void compare_skeletons(const SkeletonOutline& skeleton, const SkeletonOutline& reference, Diagnostics& diagnostics);

/// Says whether the runtime binds the pair. The file is taken for the library, unless only the reference has clips.
/// For a source a refusal is only a warning, since it may yet be baked together with the reference.
void check_binding(const BakedFile& file, const SkeletonOutline& reference, bool is_baked, Diagnostics& diagnostics);

}  // namespace rigbake
