#include "formats/rbk/baked.h"

#include "formats/rbk/container.h"

namespace rigbake {

std::optional<Bytes> write_asset(const BakedAsset& asset) {
    FileWriter file;
    write_skeleton(asset.skeleton, file);
    write_clips(asset.clips, file);
    write_meshes(asset.meshes, file);
    write_paths(asset.paths, file);
    write_play(asset.play, file);
    write_physics(asset.physics, file);
    write_crowd(asset.crowd, file);
    write_scene(asset.scene, asset.skeleton.joints, file);
    return std::move(file).finish();
}

}  // namespace rigbake
