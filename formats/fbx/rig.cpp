#include "formats/fbx/rig.h"

#include <fmt/format.h>

#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"

namespace rigbake::fbx {
namespace {

const Object* parent_model(const Object& model) {
    for (const Link& link : model.targets) {
        if (link.property.empty() && link.object->kind == "Model") return link.object;
    }
    return nullptr;
}

// MotionBuilder saves the cameras of its own viewports, outside the scene.
bool is_viewport_camera(const Object& model) {
    return model.subtype.starts_with("Camera") && !model.under_root && !parent_model(model);
}

Vec3 transform_property(const Object& model, std::string_view name, Vec3 fallback = {}) {
    const Vec3 value = model.properties.vec3(name, fallback);
    if (!is_sane(value)) {
        fail(codes::kNotFinite, fmt::format("{}, {}", label("joint", model.name), name),
             "the value is not a usable number; reset it", model.properties.find(name).line());
    }
    return value;
}

RigNode read_rig_node(const Object& model, uint32_t parent) {
    const Properties& properties = model.properties;
    RigNode node{&model, parent};
    for (size_t part = 0; part < kPartCount; ++part) {
        node.parts[part] = transform_property(model, kPartNames[part], part == kLocalScaling ? Vec3{1, 1, 1} : Vec3{});
    }
    node.rotation_active =
        properties.integer("RotationActive", 1) != 0 && properties.integer("RotationSpaceForLimitOnly") == 0;
    // Order 6, spheric XYZ, differs from XYZ only in how an editor interpolates.
    if (const int64_t order = properties.integer("RotationOrder"); node.rotation_active && order >= 0 && order < 6) {
        node.order = static_cast<RotationOrder>(order);
    }
    if (const int64_t inherit = properties.integer("InheritType", 1); parent != kNone && inherit >= 0 && inherit < 3) {
        node.inherit = static_cast<Inherit>(inherit);
    }
    node.geometric = to_affine({transform_property(model, "GeometricTranslation"),
                                from_euler(transform_property(model, "GeometricRotation")),
                                transform_property(model, "GeometricScaling", {1, 1, 1})});
    return node;
}

}  // namespace

Rig read_rig(const Document& document) {
    Rig rig;
    rig.node_of.assign(document.objects().size(), kNone);
    std::vector<bool> seen(document.objects().size());
    std::vector<const Object*> chain;
    for (const Object& object : document.objects()) {
        if (object.kind != "Model" || is_viewport_camera(object)) continue;
        const Object* above = &object;
        for (; above && rig.node_of[above->index] == kNone; above = parent_model(*above)) {
            if (seen[above->index]) {
                fail(codes::kBadHierarchy, label("joint", above->name),
                     "it is its own ancestor; export the file again");
            }
            seen[above->index] = true;
            chain.push_back(above);
        }
        for (uint32_t parent = above ? rig.node_of[above->index] : kNone; !chain.empty(); chain.pop_back()) {
            rig.nodes.push_back(read_rig_node(*chain.back(), parent));
            parent = rig.node_of[chain.back()->index] = static_cast<uint32_t>(rig.nodes.size() - 1);
        }
    }
    return rig;
}

Transform own_transform(const RigNode& node, const Parts& parts) {
    Quat rotation = from_euler(parts[kLocalRotation], node.order);
    if (node.rotation_active) {
        rotation = from_euler(parts[kPreRotation]) * rotation * conjugate(from_euler(parts[kPostRotation]));
    }
    const Vec3 scaled_origin =
        parts[kScalingOffset] + parts[kScalingPivot] - scaled(parts[kLocalScaling], parts[kScalingPivot]);
    const Vec3 about_pivot = parts[kRotationPivot] + rotate(rotation, scaled_origin - parts[kRotationPivot]);
    return {parts[kLocalTranslation] + parts[kRotationOffset] + about_pivot, rotation, parts[kLocalScaling]};
}

Affine Placement::world() const {
    return {unscaled.x * scale.x, unscaled.y * scale.y, unscaled.z * scale.z, unscaled.origin};
}

Placement place(const Placement& parent, Inherit inherit, const Transform& own) {
    if (inherit == Inherit::kWhole) {
        return {parent.world() * to_affine({own.translation, own.rotation}), {1, 1, 1}, own.scale};
    }
    const Vec3 inherited = inherit == Inherit::kScalePerAxis ? parent.scale : parent.inherited_scale;
    return {parent.unscaled * to_affine({scaled(parent.scale, own.translation), own.rotation}), inherited,
            scaled(inherited, own.scale)};
}

std::vector<Affine> rest_world(const Rig& rig) {
    std::vector<Placement> placements;
    std::vector<Affine> world;
    for (const RigNode& node : rig.nodes) {
        const Placement parent = node.parent == kNone ? Placement{} : placements[node.parent];
        placements.push_back(place(parent, node.inherit, own_transform(node, node.parts)));
        world.push_back(placements.back().world());
    }
    return world;
}

}  // namespace rigbake::fbx
