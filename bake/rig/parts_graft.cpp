#include "bake/rig/parts_graft.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/canonicalise.h"
#include "bake/rig/names.h"
#include "bake/rig/parts.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/rig.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/scene/edit.h"

namespace rigbake {
namespace {

template <class Named>
std::set<std::string> name_set(const std::vector<Named>& items) {
    std::set<std::string> names;
    for (const Named& item : items) names.insert(item.name);
    return names;
}

// Without its physics, a mesh that is there only to collide would be drawn.
void drop_unseen_meshes(Source& part) {
    const std::set<uint32_t> roots(part.physics.unseen_nodes.begin(), part.physics.unseen_nodes.end());
    std::vector<bool> unseen;
    for (const Node& node : part.scene.nodes)
        unseen.push_back(roots.contains(node.source_index) || (node.parent != kNone && unseen[node.parent]));
    std::erase_if(part.scene.meshes, [&](const Mesh& mesh) { return unseen[mesh.node]; });
}

// A shared joint may have meshes in the rig too, so the part's get a node of their own below it.
void lift_meshes_off_partners(Scene& part, Graft& graft) {
    std::vector<uint32_t> holder(part.nodes.size(), kNone);
    const auto lift = [&](uint32_t& node) {
        if (graft.partner[node] == kNone) return;
        if (holder[node] == kNone) {
            holder[node] = static_cast<uint32_t>(part.nodes.size());
            part.nodes.push_back({part.nodes[node].name, node});
        }
        node = holder[node];
    };
    for (Mesh& mesh : part.meshes) lift(mesh.node);
    for (Morph& morph : part.morphs) lift(morph.node);
    graft.partner.resize(part.nodes.size(), kNone);
}

// Every node without a partner, except an exporter's wrapper that holds nothing but shared joints.
std::vector<bool> nodes_to_add(const Scene& part, const Graft& graft) {
    std::vector<bool> added(part.nodes.size()), wraps(part.nodes.size());
    for (const Mesh& mesh : part.meshes) added[mesh.node] = true;
    for (const Morph& morph : part.morphs) added[morph.node] = true;
    for (const Skin& skin : part.skins) {
        for (const uint32_t joint : skin.joints) added[joint] = true;
    }
    for (size_t node = added.size(); node-- > 0;) {
        added[node] = graft.partner[node] == kNone && (added[node] || !wraps[node]);
        if (const uint32_t parent = part.nodes[node].parent; parent != kNone)
            (added[node] ? added : wraps)[parent] = true;
    }
    return added;
}

// Restates whatever is given in a shared joint's frame in its partner's.
void move_into_partners(Scene& part, const Graft& graft) {
    const auto above = [&](uint32_t node) {
        const uint32_t parent = part.nodes[node].parent;
        if (parent == kNone || graft.partner[parent] == kNone) return Similarity{};
        const Affine& change = graft.partner_from_node[parent];
        const Transform nearest = decompose(change);
        return as_similarity(change).value_or(Similarity{nearest.translation, nearest.rotation, nearest.scale.y});
    };
    for (uint32_t node = 0; node < part.nodes.size(); ++node) premultiply(above(node), part.nodes[node].rest);
    for (Clip& clip : part.clips) {
        for (Track& track : clip.tracks) {
            if (track.property != Property::kWeight) premultiply(above(track.target), track);
        }
    }
    for (Skin& skin : part.skins) {
        for (size_t slot = 0; slot < skin.joints.size(); ++slot) {
            if (graft.partner[skin.joints[slot]] == kNone) continue;
            skin.inverse_bind[slot] = graft.partner_from_node[skin.joints[slot]] * skin.inverse_bind[slot];
        }
    }
}

// Afterwards the part refers to the rig's joints, and has tracks only for those that it brought.
void add_nodes(Scene& rig, Scene& part, const Graft& graft, Diagnostics& diagnostics) {
    const std::vector<bool> added = nodes_to_add(part, graft);
    std::vector<uint32_t> new_index = graft.partner;
    std::set<std::string> taken = name_set(rig.nodes);
    std::vector<std::string> changed;
    for (size_t index = 0; index < added.size(); ++index) {
        if (!added[index]) continue;
        new_index[index] = static_cast<uint32_t>(rig.nodes.size());
        Node& node = rig.nodes.emplace_back(part.nodes[index]);
        node.parent = node.parent == kNone ? graft.root_parent : new_index[node.parent];
        node.source_index = kNone;
        node.name = claim_name(node.name, taken);
        if (node.name != part.nodes[index].name) changed.push_back(node.name);
    }
    if (!changed.empty()) {
        diagnostics.note(codes::kRepeatedName, {part.file},
                         "nodes whose names the asset already has became " + quoted_list(changed));
    }
    for (Clip& clip : part.clips) {
        std::erase_if(clip.tracks,
                      [&](const Track& track) { return track.property != Property::kWeight && !added[track.target]; });
    }
    renumber_nodes(part, new_index);
}

void add_morphs(Scene& rig, Scene& part) {
    const auto first = static_cast<uint32_t>(rig.morphs.size());
    std::set<std::string> taken = name_set(rig.morphs);
    for (Morph& morph : part.morphs) {
        if (taken.contains(morph.name)) morph.name = rig.nodes[morph.node].name + "/" + morph.name;
        morph.name = claim_name(morph.name, taken);
        rig.morphs.push_back(std::move(morph));
    }
    for (Mesh& mesh : part.meshes) {
        for (MorphTarget& target : mesh.targets) target.morph += first;
    }
    for (Clip& clip : part.clips) {
        for (Track& track : clip.tracks) track.target += track.property == Property::kWeight ? first : 0;
    }
}

// The pieces of an outfit often share an atlas, which is then stored once.
void add_materials(Scene& rig, Scene& part) {
    std::vector<uint32_t> new_image;
    for (Image& image : part.images) {
        const auto same = std::ranges::find_if(rig.images, [&](const Image& known) {
            return !image.bytes.empty() && known.reference == image.reference && known.bytes == image.bytes;
        });
        new_image.push_back(static_cast<uint32_t>(same - rig.images.begin()));
        if (same == rig.images.end()) rig.images.push_back(std::move(image));
    }
    for (Mesh& mesh : part.meshes) {
        if (mesh.material != kNone) mesh.material += static_cast<uint32_t>(rig.materials.size());
    }
    for (Material& material : part.materials) {
        for (Texture* texture : textures_of(material)) {
            if (texture->image != kNone) texture->image = new_image[texture->image];
        }
        rig.materials.push_back(std::move(material));
    }
}

void add_meshes(Scene& rig, Scene& part) {
    for (Mesh& mesh : part.meshes) {
        if (mesh.skin != kNone) mesh.skin += static_cast<uint32_t>(rig.skins.size());
        mesh.part_file = part.file;
        rig.meshes.push_back(std::move(mesh));
    }
    std::ranges::move(part.skins, std::back_inserter(rig.skins));
}

// Returns the clips that have no namesake.
std::vector<std::string> add_tracks(Scene& rig, Scene& part) {
    const std::vector<uint32_t> namesakes = pair_by_name(names_of(part.clips), names_of(rig.clips));
    std::vector<std::string> left_out;
    for (size_t clip = 0; clip < namesakes.size(); ++clip) {
        if (namesakes[clip] == kNone) {
            left_out.push_back(part.clips[clip].name);
        } else {
            std::ranges::move(part.clips[clip].tracks, std::back_inserter(rig.clips[namesakes[clip]].tracks));
        }
    }
    return left_out;
}

void report_what_parts_leave(const Source& part, std::span<const std::string> clips, Diagnostics& diagnostics) {
    const SourcePhysics& physics = part.physics;
    std::string list = clips.empty() ? "" : fmt::format(", {} ({})", counted(clips.size(), "clip"), quoted_list(clips));
    if (!part.paths.empty()) list += ", " + counted(part.paths.size(), "path");
    if (!physics.motions.empty() || !physics.colliders.empty() || !physics.constraints.empty()) list += ", its physics";
    if (list.empty()) return;
    diagnostics.note(
        codes::kLeftOut, {part.scene.file},
        fmt::format("left out of this part: {}; to keep that, list the file as an input too", list.substr(2)));
}

}  // namespace

void graft_part(Scene& rig, Source part, Graft graft, Diagnostics& diagnostics) {
    Scene& scene = part.scene;
    drop_unseen_meshes(part);
    const size_t joints_before = rig.nodes.size();
    lift_meshes_off_partners(scene, graft);
    move_into_partners(scene, graft);
    add_nodes(rig, scene, graft, diagnostics);
    if (rig.nodes.size() == joints_before) {
        diagnostics.warn(codes::kLeftOut, {scene.file},
                         "it has no mesh or joint to add; export it with its meshes, or list it as an input");
    }
    add_morphs(rig, scene);
    add_materials(rig, scene);
    add_meshes(rig, scene);
    report_what_parts_leave(part, add_tracks(rig, scene), diagnostics);
    sort_parents_first(rig);
    if (rig.nodes.size() > limits::kNodes || rig.morphs.size() > limits::kMorphs) {
        diagnostics.error(codes::kOverLimit, {scene.file},
                          fmt::format("with it the asset has over {} joints or {} morphs; bake it to a file of its own",
                                      limits::kNodes, limits::kMorphs));
    }
}

}  // namespace rigbake
