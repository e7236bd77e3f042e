#include "bake/play/tree_clips.h"

#include <set>

#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

TreeClip library_tree_clip(const BakedFile& library, uint32_t index, const rbk_clip& clip) {
    rbk_playback_info info{sizeof(info)};
    rbk_playback_describe(&clip, &info);
    TreeClip found{rbk_name(&library.asset, RBK_CLIP, index), rbk_clip_duration(&clip), info.wrap == RBK_WRAP_LOOP};
    rbk_event event;
    for (uint32_t i = 0; rbk_clip_event(&clip, i, &event) == RBK_OK; ++i) {
        if (event.marker) found.markers.push_back({event.name, event.seconds});
    }
    rbk_motion lap{};
    rbk_clip_root_motion(&clip, 0, found.duration, RBK_WRAP_CLAMP, &lap);
    found.travel = {lap.translation[0], lap.translation[1], lap.translation[2]};
    found.library = &library;
    found.index = index;
    return found;
}

}  // namespace

std::vector<TreeClip> tree_clips(const Scene& rig, const BakedPlay& play, std::span<const BakedFile> libraries) {
    std::vector<TreeClip> clips;
    std::set<std::string> taken;
    for (uint32_t index = 0; index < rig.clips.size(); ++index) {
        const Clip& clip = rig.clips[index];
        const BakedMotion& motion = play.motions[index];
        const Vec3 travel = motion.root_keys.empty() ? Vec3{} : to_vec3(motion.root_keys.back().travel);
        clips.push_back({clip.name, clip.duration, clip.loops, motion.markers, travel, nullptr, index});
        taken.insert(clip.name);
    }
    for (const BakedFile& library : libraries) {
        for (uint32_t index = 0; const char* name = rbk_name(&library.asset, RBK_CLIP, index); ++index) {
            rbk_clip clip;
            if (taken.insert(name).second && rbk_clip_get(&library.asset, index, &clip) == RBK_OK)
                clips.push_back(library_tree_clip(library, index, clip));
        }
    }
    return clips;
}

}  // namespace rigbake
