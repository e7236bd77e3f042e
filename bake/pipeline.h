// The order of the stages. Every command that reads sources goes through `prepare`, and most go on to `bake`.
// Each stage runs only while `diagnostics` holds no error. Neither function applies --strict, --allow or --deny.
#pragma once

#include "bake/context.h"
#include "bake/motion/settings.h"
#include "formats/rbk/baked.h"
#include "formats/scene/rotation_codes.h"
#include "formats/scene/source.h"

namespace rigbake {

struct Settings;

/// An asset with every edit made, and nothing lost to compression.
struct Prepared {
    Scene rig;  ///< Canonical. It keeps the meshes that are not to be written, since they bound the clips' error.
    BakedAsset asset;                    ///< So far the skeleton, the paths and the physics.
    std::vector<MotionSettings> motion;  ///< For each clip, with its events where the edits left them.
};

/// `sources` has an element for each of `source_files(settings)`. Nothing after an error.
std::optional<Prepared> prepare(std::vector<Source> sources, const Settings& settings, const Context& context,
                                Diagnostics& diagnostics);

/// Fills in the rest of `prepared.asset`, and gives the bytes of the .rbk file, or nothing after an error.
std::optional<Bytes> bake(Prepared& prepared, const Settings& settings, const Context& context,
                          Diagnostics& diagnostics);

/// These two take the place of `bake` for a compact glTF. The first gives each clip's events and root motion, and
/// leaves that motion in the clip unless `in_place`. The second rounds the clips and meshes to the same tolerances.
std::vector<BakedMotion> separate_motion(Scene& rig, std::span<const MotionSettings> motion, const Settings& settings,
                                         bool in_place, const Context& context, Diagnostics& diagnostics);
RotationCodes compact(Scene& rig, const Settings& settings, const Context& context, Diagnostics& diagnostics);

/// Writes the asset as it stands into `bytes`, and opens them. It fails rather than give what the runtime refuses.
bool write_and_open(const Prepared& prepared, Bytes& bytes, rbk_asset& opened, Diagnostics& diagnostics);

}  // namespace rigbake
