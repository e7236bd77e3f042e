// EXT_mesh_gpu_instancing, which glTF-Transform's `optimize` and gltfpack's -mi write.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/gltf/read/accessor.h"

namespace rigbake::gltf {
namespace {

struct InstancePart {
    std::string_view attribute;
    size_t width;
    std::vector<double> tinygltf::Node::*numbers;
};
constexpr InstancePart kInstanceParts[] = {{"TRANSLATION", 3, &tinygltf::Node::translation},
                                           {"ROTATION", 4, &tinygltf::Node::rotation},
                                           {"SCALE", 3, &tinygltf::Node::scale}};

bool expand_node(File& file, size_t index, const Value& attributes) {
    std::vector<tinygltf::Node>& nodes = file.model.nodes;
    const std::string place = label("node", nodes[index].name, index) + ", instances";
    const size_t first = nodes.size(), count = file.model.accessors[whole(attributes.members()[0].value)].count;
    const uint64_t bytes_each = sizeof(tinygltf::Node) + nodes[index].name.size() + 8 * nodes[index].weights.size();
    if (!within_limit(file, first + count, limits::kNodes, "nodes and instances") ||
        !reserve(file, count * bytes_each, place)) {
        return false;
    }
    for (const Member& attribute : attributes.members()) {
        if (std::ranges::count(kInstanceParts, attribute.key, &InstancePart::attribute) != 0) continue;
        file.diagnostics.note(codes::kUnsupportedFeature, file.at(place),
                              fmt::format("the attribute '{}' is left out", attribute.key));
    }
    tinygltf::Node instance;
    instance.mesh = std::exchange(nodes[index].mesh, -1);
    instance.skin = nodes[index].skin;
    instance.weights = nodes[index].weights;
    for (size_t i = 0; i < count; ++i) {
        if (!nodes[index].name.empty()) instance.name = fmt::format("{}#{}", nodes[index].name, i);
        nodes[index].children.push_back(static_cast<int>(first + i));
        nodes.push_back(instance);
    }
    for (const auto& [attribute, width, numbers] : kInstanceParts) {
        if (!attributes[attribute].is_number()) continue;
        const auto accessor = Accessor::open(file, whole(attributes[attribute]), {width, width}, place);
        if (!accessor) return false;
        if (accessor->count() != count) {
            return file.fail(codes::kMalformed, place,
                             fmt::format("{} has {} values for {} instances; export the file again", attribute,
                                         accessor->count(), count));
        }
        for (size_t i = 0; i < count; ++i) {
            (nodes[first + i].*numbers).resize(width);
            accessor->read(i, (nodes[first + i].*numbers).data());
        }
    }
    return true;
}

}  // namespace

bool expand_instances(File& file) {
    const size_t written = file.model.nodes.size();
    for (size_t node = 0; node < written; ++node) {
        const Value& attributes = file.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        if (file.model.nodes[node].mesh < 0 || attributes.members().empty()) continue;
        if (!expand_node(file, node, attributes)) return false;
    }
    return true;
}

}  // namespace rigbake::gltf
