#include "bake/motion/excerpt.h"

#include <algorithm>
#include <map>

#include "formats/rbk/container.h"
#include "formats/rbk/skeleton.h"

namespace rigbake {

Excerpt::Excerpt(const Scene& whole, std::optional<Extent> extent) : whole_(&whole) {
    if (!extent) return;
    const auto part = std::make_shared<Part>(Part{std::move(extent->joints), {.file = whole.file}});
    part_ = part;
    Scene& own = part->rig;
    const auto renumber = [&](uint32_t& joint) { joint = own_joint(joint); };
    for (const uint32_t joint : part->joints) renumber(own.nodes.emplace_back(whole.nodes[joint]).parent);
    for (const Morph& morph : whole.morphs) renumber(own.morphs.emplace_back(morph).node);
    std::map<uint32_t, uint32_t> skins;
    for (const uint32_t index : extent->meshes) {
        Mesh& mesh = own.meshes.emplace_back(whole.meshes[index]);
        renumber(mesh.node);
        mesh.material = kNone;
        if (mesh.skin == kNone) continue;
        const auto [place, is_new] = skins.try_emplace(mesh.skin, static_cast<uint32_t>(own.skins.size()));
        if (is_new) std::ranges::for_each(own.skins.emplace_back(whole.skins[mesh.skin]).joints, renumber);
        mesh.skin = place->second;
    }
    if (!open_skeleton(own, part->skeleton_bytes, part->skeleton)) part_.reset();
}

uint32_t Excerpt::own_joint(uint32_t in_whole) const {
    if (!part_) return in_whole;
    const auto found = std::ranges::lower_bound(part_->joints, in_whole);
    return found == part_->joints.end() || *found != in_whole ? kNone
                                                              : static_cast<uint32_t>(found - part_->joints.begin());
}

const Clip& Excerpt::own_clip(const Clip& clip, Clip& storage) const {
    if (!part_) return clip;
    storage = clip;
    storage.curves.clear();
    for (Track& track : storage.tracks) {
        if (track.property != Property::kWeight) track.target = own_joint(track.target);
    }
    std::erase_if(storage.tracks, [](const Track& track) { return track.target == kNone; });
    return storage;
}

void Excerpt::sample(const rbk_clip& clip, double seconds, std::span<rbk_transform> pose) const {
    if (!part_) rbk_clip_sample(&clip, seconds, pose.data(), static_cast<uint32_t>(pose.size()));
    for (size_t i = 0; part_ && i < pose.size(); ++i) rbk_clip_sample_joint(&clip, seconds, part_->joints[i], &pose[i]);
}

void Excerpt::local_to_model(const rbk_asset& asset, const rbk_transform* pose, std::span<rbk_matrix> model) const {
    rbk_local_to_model(part_ ? &part_->skeleton : &asset, pose, model.data(), static_cast<uint32_t>(model.size()));
}

void for_each_excerpt(const Scene& rig, const Context& context,
                      const std::function<void(const Excerpt&, std::span<const uint32_t>)>& visit) {
    const Followers followers(rig);
    std::map<std::optional<Extent>, std::vector<uint32_t>> by_extent;
    for (uint32_t clip = 0; clip < rig.clips.size(); ++clip)
        by_extent[followers.extent(followers.moved_joints(rig.clips[clip]))].push_back(clip);
    const std::vector<decltype(by_extent)::value_type> sets(by_extent.begin(), by_extent.end());
    context.parallel_for(sets.size(), [&](size_t i) { visit({rig, sets[i].first}, sets[i].second); });
}

bool open_skeleton(const Scene& rig, Bytes& bytes, rbk_asset& opened) {
    FileWriter file;
    write_skeleton({rig.nodes, rig.morphs}, file);
    bytes = std::move(file).finish().value_or(Bytes{});
    return rbk_open(bytes.data(), bytes.size(), 0, &opened) == RBK_OK;
}

}  // namespace rigbake
