// The humanoid map of VRM 0.x, VRM 1.0 and VRM Animation, which says outright which node is which part of the body.
#include <fmt/format.h>

#include "formats/base/codes/gltf.h"
#include "formats/base/text.h"
#include "formats/gltf/read/file.h"

namespace rigbake::gltf {
namespace {

// The spine, and what lies past the root of a finger, follow from the hierarchy. VRM 1.0 renamed the thumb's root.
std::string role_of_vrm_bone(std::string_view bone, bool is_old) {
    if (bone == "hips" || bone == "neck" || bone == "head") return std::string(bone);
    const std::pair<std::string_view, const char*> parts[] = {{"Shoulder", "shoulder"},
                                                              {"UpperArm", "upper_arm"},
                                                              {"LowerArm", "lower_arm"},
                                                              {"Hand", "hand"},
                                                              {"UpperLeg", "upper_leg"},
                                                              {"LowerLeg", "lower_leg"},
                                                              {"Foot", "foot"},
                                                              {"Toes", "toes"},
                                                              {"IndexProximal", "index"},
                                                              {"MiddleProximal", "middle"},
                                                              {"RingProximal", "ring"},
                                                              {"LittleProximal", "little"},
                                                              {is_old ? "ThumbProximal" : "ThumbMetacarpal", "thumb"}};
    for (const std::string_view side : {"left", "right"}) {
        for (const auto& [name, role] : parts) {
            if (bone.starts_with(side) && bone.substr(side.size()) == name) return fmt::format("{}_{}", side, role);
        }
    }
    return "";
}

void read_vrm_bone(const File& file, const std::string& bone, const Value& node, bool is_old, Scene& scene) {
    const double index = node.number(-1);
    if (index >= 0 && index < static_cast<double>(file.json["nodes"].items().size())) {
        if (std::string role = role_of_vrm_bone(bone, is_old); !role.empty()) scene.nodes[whole(node)].role = role;
    } else if (!is_old || index != -1) {
        file.diagnostics.warn(codes::kUnusedData, file.at(fmt::format("humanoid bone '{}'", valid_utf8(bone))),
                              "names no node of the file, so its role is found without it; export the file again");
    }
}

}  // namespace

void read_humanoid(File& file, Scene& scene) {
    for (const char* name : {"VRM", "VRMC_vrm", "VRMC_vrm_animation"}) {
        const Value& extension = file.json["extensions"][name];
        const Value& bones = extension["humanoid"]["humanBones"];
        for (const Value& bone : bones.items()) read_vrm_bone(file, bone["bone"].text(), bone["node"], true, scene);
        for (const Member& bone : bones.members()) read_vrm_bone(file, bone.key, bone.value["node"], false, scene);
        std::vector<std::string> unread;
        for (const Member& part : extension.members()) {
            if (part.key != "humanoid" && !part.key.ends_with("Version")) unread.push_back(valid_utf8(part.key));
        }
        if (unread.empty()) continue;
        file.diagnostics.note(codes::kUnusedData, file.at(name),
                              fmt::format("only the humanoid map is read, and not {}", quoted_list(unread, 8)));
    }
}

}  // namespace rigbake::gltf
