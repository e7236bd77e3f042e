#include "formats/fbx/unread.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::fbx {
namespace {

// Objects, as "KIND SUBTYPE", that hold nothing but their connections or an editor's state, or are reported elsewhere.
constexpr std::string_view kSilentObjects[] = {"Animation*",
                                               "BindingTable*",
                                               "Cache*",
                                               "Constraint*",
                                               "Deformer*",
                                               "Geometry*",
                                               "Implementation*",
                                               "Material*",
                                               "MotionBuilder_*",
                                               "NodeAttribute",
                                               "NodeAttribute Limb*",
                                               "NodeAttribute Null",
                                               "NodeAttribute Root",
                                               "NodeAttribute Marker",
                                               "NodeAttribute LodGroup",
                                               "NodeAttribute CameraSwitcher",
                                               "Pose*",
                                               "Video*",
                                               "Texture*",
                                               "LayeredTexture*",

                                               "SelectionNode",
                                               "Collection*"};

// Records and properties that repeat another, follow from others, or only set up an editor.
constexpr std::string_view kSilentNames[] = {
    // Of any object.
    "*Version", "Properties70", "Type", "TypeFlags", "Name", "MultiLayer", "MultiTake", "MoBu*", "Default*", "Color",
    // Of nodes.
    "Shading", "Culling", "CullingMode", "?*Visibility", "*Min", "*Max", "*Min?", "*Max?", "*Damp*", "*Stiffness?",
    "*Prefered*", "Freeze", "Pickable", "Transformable", "ReferentialSize", "LODBox", "MaxHandle", "filmboxTypeID",
    "currentUVSet", "lockInfluenceWeights", "mr displacement*", "Size", "LimbLength", "Look", "TranslationActive",
    "ScalingActive", "RotationOrder", "RotationSpaceForLimitOnly", "InheritType", "DrawLink", "Aspect?",
    "ForegroundTransparent", "ViewFrustum", "liw",
    // Of cameras.
    "Audio*", "Background*", "BackPlane*", "Show?*", "Display*", "Safe*", "AutoCompute*", "*OrthoZoom", "FieldOfView*",
    "FocalLength", "FilmAspectRatio", "InterestPosition", "LookAt", "Position", "Up", "UpVector",
    // Of meshes and skins.
    "Layer", "Edges", "LayerElementSmoothing", "LayerElementBinormal", "Link_DeformAcuracy", "UserData",
    "TransformLink", "TransformAssociateModel", "Indexes", "BlendWeights", "RootGroup*", "*DivisionLevels",
    "DisplaySubdivisions", "BoundaryRule", "Preserve*", "PropagateEdgeHardness", "BBox*",
    // Of materials and textures.
    "ShadingModel", "Ambient", "Diffuse", "Emissive", "Specular", "Shininess", "Reflectivity", "Opacity", "*TypeId",
    "*ClassID*", "TextureName", "Media", "*Path", "Filename", "FileName", "RelativeFilename", "UseM*", "ModelUV*",
    "Texture_Alpha_Source", "Cropping", "CurrentTextureBlendMode", "*|ORIGINAL_MTL", "*.connected",
    // Of takes and of the scene.
    "Reference*", "Local*", "KeyVer", "Key*", "d|*", "*Solo", "*ByParent", "Selection", "mLayerID", "BlendModeBypass",
    "Original*", "TimeSpan*", "TimeProtocol", "SnapOnFrameMode", "CustomFrameRate", "CurrentTimeMarker", "Weight"};

bool is_among(std::span<const std::string_view> patterns, std::string_view name) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) { return matches_wildcard(pattern, name); });
}

class UnreadList {
public:
    void add(std::string_view kind, std::string_view name) {
        constexpr size_t kLongestName = 80;
        found_[kind].insert(name.substr(0, kLongestName));
    }

    void add_parts(std::string_view kind, const Record& record, const Properties& properties) {
        for (const Record& child : record.children()) {
            if (!child.was_read()) add(kind, child.name());
        }
        for (const Record& row : properties.unread()) {
            // Maya's default, which adds no light, is not the template's.
            if (row.text() != "AmbientColor" || properties.vec3("AmbientColor") != Vec3{}) add(kind, row.text());
        }
    }

    void report(const Document& document) const {
        constexpr size_t kMostNamed = 40;
        for (const auto& [kind, all] : found_) {
            std::vector<std::string> names;
            for (const std::string_view name : all) {
                if (!is_among(kSilentNames, name)) names.push_back(valid_utf8(name));
            }
            if (names.empty()) continue;
            document.note(
                codes::kUnsupportedFeature, "",
                fmt::format("{} properties are left out: {}", valid_utf8(kind), quoted_list(names, kMostNamed)));
        }
    }

private:
    std::map<std::string_view, std::set<std::string_view>> found_;  // By the kind of their object.
};

}  // namespace

void note_unread(const Document& document, const Rig& rig) {
    UnreadList parts;
    parts.add_parts("GlobalSettings", document.root()["GlobalSettings"], document.settings());
    std::set<std::pair<std::string_view, std::string_view>> kinds;
    for (const Object& object : document.objects()) {
        const bool is_node = rig.node_of[object.index] != kNone;
        // The cameras of an editor's viewports are no part of the scene.
        const auto leads_to_node = [&](const Link& link) { return rig.node_of[link.object->index] != kNone; };
        if (object.kind == "Model" && !is_node) continue;
        if (object.kind == "NodeAttribute" && std::ranges::none_of(object.targets, leads_to_node)) continue;
        if (!is_node && !object.record.was_read()) {
            kinds.emplace(object.kind, object.subtype);
            continue;
        }
        parts.add_parts(object.kind, object.record, object.properties);
        // Such as the node that a camera looks at.
        for (const Link& link : object.sources) {
            if (is_node && link.object->kind == "Model" && !link.property.empty())
                parts.add(object.kind, link.property);
        }
    }
    std::vector<std::string> names;
    for (const auto& [kind, subtype] : kinds) {
        const std::string name = valid_utf8(trimmed(fmt::format("{} {}", kind.substr(0, 40), subtype.substr(0, 40))));
        if (!is_among(kSilentObjects, name)) names.push_back(name);
    }
    if (!names.empty()) {
        document.note(codes::kUnsupportedFeature, "", "objects of these kinds are left out: " + quoted_list(names, 20));
    }
    parts.report(document);
}

}  // namespace rigbake::fbx
