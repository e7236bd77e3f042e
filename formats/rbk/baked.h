#pragma once

#include <optional>

#include "formats/rbk/clip.h"
#include "formats/rbk/crowd.h"
#include "formats/rbk/mesh.h"
#include "formats/rbk/path.h"
#include "formats/rbk/physics.h"
#include "formats/rbk/play.h"
#include "formats/rbk/scene.h"
#include "formats/rbk/skeleton.h"

namespace rigbake {

/// All that goes into one file: metres, seconds and radians; right-handed with Y up; parents before children.
struct BakedAsset {
    BakedSkeleton skeleton;
    BakedClips clips;
    BakedMeshes meshes;
    BakedPaths paths;
    BakedPlay play;
    BakedPhysics physics;
    BakedCrowd crowd;
    BakedScene scene;
};

/// The bytes of the .rbk file, or nothing if they would pass 4 GiB.
std::optional<Bytes> write_asset(const BakedAsset& asset);

}  // namespace rigbake
