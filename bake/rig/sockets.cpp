#include <fmt/format.h>

#include <algorithm>

#include "bake/rig/canonicalise.h"
#include "bake/rig/names.h"
#include "bake/rig/parts.h"
#include "bake/rig/parts_graft.h"
#include "bake/rig/rest.h"
#include "formats/base/codes/input.h"
#include "formats/base/euler.h"
#include "formats/base/limits.h"

namespace rigbake {
namespace {

// Undoes the parent's scale, so that the offset is in metres and a prop keeps its size.
Transform socket_rest(const Socket& socket, const Affine& parent) {
    const auto undoing = [](double stretch) { return stretch > 0 && std::abs(stretch - 1) > 1e-5 ? 1 / stretch : 1; };
    const Vec3 units{undoing(length(parent.x)), undoing(length(parent.y)), undoing(length(parent.z))};
    return {scaled(socket.position_metres, units), from_euler(socket.rotation_degrees),
            Vec3{1, 1, 1} * undoing(mean_stretch(parent))};
}

bool add_socket(Scene& rig, const Socket& socket, Diagnostics& diagnostics) {
    const Location& where = socket.parent.where;
    if (socket.name.empty() || std::ranges::find(rig.nodes, socket.name, &Node::name) != rig.nodes.end()) {
        return diagnostics.error(
            codes::kBadValue, where,
            fmt::format("a socket cannot be called '{}'; give it a name that no joint has", socket.name));
    }
    if (rig.nodes.size() >= limits::kNodes) {
        return diagnostics.error(codes::kOverLimit, where,
                                 fmt::format("the asset would have over {} joints; split it", limits::kNodes));
    }
    const std::optional<uint32_t> parent = resolve_name(socket.parent, rig.nodes, "joint", diagnostics);
    if (parent) rig.nodes.push_back({socket.name, *parent, socket_rest(socket, rest_model(rig)[*parent])});
    return parent.has_value();
}

}  // namespace

void add_sockets(Scene& rig, std::span<const Socket> sockets, std::span<Source> props, Diagnostics& diagnostics) {
    auto next_prop = props.begin();
    for (const Socket& socket : sockets) {
        Source* prop = socket.prop.file.empty() ? nullptr : &*next_prop++;
        if (!add_socket(rig, socket, diagnostics) || !prop) continue;
        Graft graft{.partner = std::vector(prop->scene.nodes.size(), kNone),
                    .root_parent = static_cast<uint32_t>(rig.nodes.size() - 1)};
        graft_part(rig, std::move(*prop), std::move(graft), diagnostics);
    }
    if (!sockets.empty()) sort_parents_first(rig);
}

}  // namespace rigbake
