#include "formats/fbx/kept.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/base/trig.h"
#include "formats/json/document.h"

namespace rigbake::fbx {
namespace {

// A row is its name, type, label and flags, and then its values.
constexpr size_t kRowType = 1, kRowFlags = 3, kRowValue = 4;

// What editors mark as the user's, though they wrote it for themselves.
constexpr std::string_view kBookkeeping[] = {"MaxHandle",
                                             "currentUVSet",
                                             "lockInfluenceWeights",
                                             "liw",
                                             "filmboxTypeID",
                                             "DefaultAttributeIndex",
                                             "LODBox",
                                             "Look",
                                             "Size",
                                             "MoBu*",
                                             "mr displacement*"};
// Properties that every node has. Not all files have a template to list them, or mark what a user added.
constexpr std::string_view kBuiltIn[] = {"Visibility*",  "Show",       "Color",   "Lcl *",
                                         "Geometric*",   "*Pivot",     "*Offset", "PreRotation",
                                         "PostRotation", "LimbLength", "IK *",    "*Active"};

bool is_listed(std::span<const std::string_view> patterns, std::string_view name) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) { return matches_wildcard(pattern, name); });
}

bool is_user_row(const Record& row) {
    const std::string_view flags = row.text(kRowFlags);
    return flags.find('U') != std::string_view::npos && flags.find('H') == std::string_view::npos &&
           !is_listed(kBookkeeping, row.text());
}

// A number may be followed by its limits, so the type decides how many values count.
size_t row_width(const Record& row) {
    const std::string type = lower_case(row.text(kRowType));
    const bool many = type.starts_with("vector") || type.starts_with("color");
    return many ? std::clamp(row.values().size(), kRowValue + 1, kRowValue + 4) - kRowValue : 1;
}

// Null for what has no value, such as a reference to an object.
Value row_value(const Document& document, const Record& row) {
    if (row.values().size() <= kRowValue) return {};
    if (!row.values()[kRowValue].is_number()) {
        const std::string_view text = row.text(kRowValue);
        return text.empty() ? Value() : Value(document.long_text(text));
    }
    if (equal_ignoring_case(row.text(kRowType), "bool")) return row.real(kRowValue) != 0;
    if (row_width(row) == 1) return row.real(kRowValue);
    Value numbers;
    for (size_t i = 0; i < row_width(row); ++i) numbers.push(row.real(kRowValue + i));
    return numbers;
}

std::string user_properties(const Document& document, const Object& object) {
    Value extras;
    std::set<std::string> names;
    for (const Record& listed : object.properties.rows()) {
        if (!is_user_row(listed)) continue;
        // Of two rows with one name, this gives the one that holds.
        const Record row = object.properties.own(listed.text());
        const std::string name = document.plain(row.text());
        if (Value value = row_value(document, row); !value.is_null() && names.insert(name).second)
            extras.append(name, std::move(value));
    }
    std::string text = extras.is_null() ? "" : print_json(extras);
    document.budget().mesh_bytes.spend(text.size());
    return text;
}

/// How a camera's picture follows from its film and its lens.
struct Lens {
    explicit Lens(const Properties& properties) {
        enum : int64_t { kFixedWidth = 3, kFixedHeight = 4 };
        enum : int64_t { kFitHeight = 1, kFitWidth = 2, kFill = 3, kOverscan = 4 };
        const double width = properties.real("AspectWidth", properties.real("AspectW"));
        const double height = properties.real("AspectHeight", properties.real("AspectH"));
        const double film_width = properties.real("FilmWidth", 0.816);
        const double film_height = properties.real("FilmHeight", 0.612) * properties.real("FilmSqueezeRatio", 1);
        const int64_t size_mode = properties.integer("AspectRatioMode"), fit = properties.integer("GateFit");
        aspect = !(width > 0 && height > 0)  ? film_width / film_height
                 : size_mode == kFixedWidth  ? 1 / height
                 : size_mode == kFixedHeight ? width
                                             : width / height;
        const bool wider_than_film = aspect > film_width / film_height;
        fits_width = fit == kFitWidth || (fit == kFill && wider_than_film) || (fit == kOverscan && !wider_than_film);
        is_fitted = fit >= kFitHeight && fit <= kOverscan;
        gate_millimetres = 25.4 * (fits_width ? film_width / aspect : film_height);
        mode = properties.integer("ApertureMode", kVertical);
        // Where the gate is the film itself, the picture has the film's shape.
        if (mode == kFocalLength && !is_fitted) aspect = film_width / film_height;
    }

    /// The one that sets the field of view.
    std::string_view property() const {
        return mode == kFocalLength ? "FocalLength" : mode == kBoth ? "FieldOfViewY" : "FieldOfView";
    }
    double yfov(double value) const {
        if (!(value > 0 && is_sane(value) && aspect > 0 && is_sane(aspect) && is_sane(gate_millimetres))) return 0;
        if (mode == kFocalLength) return 2 * trig::atan2(gate_millimetres / 2, value);
        const double half = radians(std::min(value, 180.0)) / 2;
        return mode == kHorizontal ? 2 * trig::atan2(trig::sin(half), trig::cos(half) * aspect) : 2 * half;
    }

    enum : int64_t { kBoth, kHorizontal, kVertical, kFocalLength };
    int64_t mode = kVertical;
    double aspect = 1, gate_millimetres = 0;
    bool fits_width = false, is_fitted = false;
};

// FBX's cameras look down +X.
Camera read_camera(const Document& document, const Object& attribute, double metres_per_unit) {
    constexpr double kUnitsPerZoom = 30;
    const Properties& properties = attribute.properties;
    const Lens lens(properties);
    Camera camera{.name = attribute.name,
                  .orthographic = properties.integer("CameraProjectionType") == 1,
                  .znear = properties.real("NearPlane", 10),
                  .zfar = properties.real("FarPlane", 4000),
                  .aim = axis_angle({0, 1, 0}, -kPi / 2)};
    if (camera.orthographic) {
        // Blender writes the picture's size in metres.
        const double size =
            properties.real("OrthoZoom", 1) * (document.from_blender() ? 1 / metres_per_unit : kUnitsPerZoom);
        camera.half_height = size / 2 / (lens.fits_width ? lens.aspect : 1);
        camera.half_width = camera.half_height * (lens.is_fitted ? lens.aspect : 1);
    } else {
        camera.yfov = lens.yfov(properties.real(lens.property(), lens.mode == Lens::kFocalLength ? 35 : 40));
        camera.aspect_ratio = lens.aspect;
    }
    return camera;
}

// FBX's lights shine down -Y, and their angles span the whole cone.
Light read_light(const Document& document, const Object& attribute, const std::string& place) {
    const Properties& properties = attribute.properties;
    const int64_t type = properties.integer("LightType");
    if (type < 0 || type > 2) {
        document.note(codes::kUnsupportedFeature, place, "an area or volume light is kept as a point light");
    }
    const double outer = properties.real("OuterAngle", properties.real("Cone angle", 45));
    const double inner = std::min(properties.real("InnerAngle", properties.real("HotSpot")), outer);
    return {.name = attribute.name,
            .type = type == 1   ? LightType::kDirectional
                    : type == 2 ? LightType::kSpot
                                : LightType::kPoint,
            .colour = properties.vec3("Color", {1, 1, 1}),
            .intensity = properties.integer("CastLight", 1) != 0 ? properties.real("Intensity", 100) / 100 : 0,
            .range = properties.integer("EnableFarAttenuation") != 0 ? properties.real("FarAttenuationEnd") : 0,
            .inner_angle = radians(inner) / 2,
            .outer_angle = radians(outer) / 2,
            .aim = axis_angle({1, 0, 0}, -kPi / 2)};
}

template <class Thing>
void attach_to_node(const Document& document, const RigNode& node, const Object& attribute, Thing thing,
                    const std::string& place, std::optional<Thing>& slot) {
    if (!thing.is_sound() || slot) {
        return document.warn(codes::kUnsupportedFeature, place,
                             slot ? "the node has another, so this one is left out; give each a node"
                                  : "its numbers are negative or not usable, so it is left out; correct them");
    }
    for (const Link& link : node.object->sources) {
        if (link.property != "LookAtProperty") continue;
        document.note(codes::kUnsupportedFeature, place,
                      fmt::format("it is aimed by its own rotation, not at its target '{}'; if the two differ, bake "
                                  "the aim into keys on export",
                                  link.object->name));
    }
    thing.extras = user_properties(document, attribute);
    if (node.geometric != Affine{}) thing.aim = decompose(node.geometric).rotation * thing.aim;
    slot = std::move(thing);
}

// A curve's name is a JSON pointer below its node's extras.
std::string pointer_to_property(std::string_view name) {
    std::string pointer;
    for (const char letter : name) pointer += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
    return pointer;
}

struct CurveSampler {
    const Document& document;
    Take& take;
    const Timeline& timeline;
    Clip& clip;

    template <class Convert>
    void add(const Object& owner, std::string_view property, size_t width, const NamedCurve& curve,
             Convert convert) const {
        Vec3 base = owner.properties.vec3(property);
        if (!is_sane(base)) base = {};
        const Animated animated = take.property(owner, property, base);
        std::vector<const Curve*> varying;
        animated.add_varying_curves(varying);
        const std::vector<Sample> samples =
            timeline.samples(varying, width * animated.layers.size(), document.budget());
        for (size_t part = 0; part < width; ++part) {
            NamedCurve& added = clip.curves.emplace_back(curve);
            if (width > 1) added.name += fmt::format("/{}", part);
            added.rest = convert(base[part]);
            added.track.property = Property::kWeight;
            for (const Sample& sample : samples) {
                added.track.times.push_back(sample.seconds);
                added.track.values.push_back(convert(animated.value(sample.time, sample.edge)[part]));
            }
        }
    }

    void add_property(const Object& model, std::string_view property, uint32_t node) const {
        const Record row = model.properties.own(property);
        if (!is_user_row(row) && (is_listed(kBuiltIn, property) || is_listed(kBookkeeping, property) ||
                                  model.properties.is_standard(property))) {
            return;
        }
        add(model, property, std::min<size_t>(row_width(row), 3), {pointer_to_property(document.plain(property)), node},
            [](double value) { return value; });
    }

    void add_attribute(const Object& attribute, std::string_view property, uint32_t index, const Node& node) const {
        if (attribute.subtype == "Light" && node.light && property == "Intensity") {
            add(attribute, property, 1, {"intensity", index, CurveType::kIntensity},
                [](double percent) { return std::max(percent, 0.0) / 100; });
        }
        if (attribute.subtype != "Camera" || !node.camera || node.camera->orthographic) return;
        const Lens lens(attribute.properties);
        if (property == lens.property()) {
            add(attribute, property, 1, {"yfov", index, CurveType::kYfov},
                [&](double value) { return lens.yfov(value); });
        } else if ((property == "FocalLength" || property.starts_with("FieldOfView")) &&
                   take.animates(attribute, lens.property())) {
            take.pass_over(attribute, property);
        }
    }
};

}  // namespace

void read_kept(const Document& document, const Rig& rig, Scene& scene) {
    for (size_t index = 0; index < rig.nodes.size(); ++index) {
        const RigNode& source = rig.nodes[index];
        Node& node = scene.nodes[index];
        node.extras = user_properties(document, *source.object);
        for (const Object* attribute : document.children(*source.object, "NodeAttribute")) {
            if (attribute->subtype == "Camera") {
                attach_to_node(document, source, *attribute, read_camera(document, *attribute, *scene.metres_per_unit),
                               label("camera", node.name), node.camera);
            } else if (attribute->subtype == "Light") {
                const std::string place = label("light", node.name);
                attach_to_node(document, source, *attribute, read_light(document, *attribute, place), place,
                               node.light);
            }
        }
    }
    // Blender writes a mesh's own properties on its geometry.
    uint32_t last_node = kNone;
    std::string extras;
    for (Mesh& mesh : scene.meshes) {
        if (mesh.node != last_node && mesh.node < rig.nodes.size()) {
            const std::vector<const Object*> geometries = document.children(*rig.nodes[mesh.node].object, "Geometry");
            extras = geometries.size() == 1 ? user_properties(document, *geometries[0]) : "";
        }
        last_node = mesh.node;
        document.budget().mesh_bytes.spend(extras.size());
        mesh.extras = extras;
    }
}

void add_curves(const Document& document, const Rig& rig, const Scene& scene, Take& take, const Timeline& timeline,
                Clip& clip) {
    const CurveSampler sampler{document, take, timeline, clip};
    for (const auto& [owner, property] : take.unread_bindings()) {
        if (const uint32_t node = rig.node_of[owner->index]; node != kNone)
            sampler.add_property(*owner, property, node);
        if (owner->kind != "NodeAttribute") continue;
        document.budget().steps.spend(owner->targets.size());
        for (const Link& link : owner->targets) {
            if (const uint32_t node = rig.node_of[link.object->index]; node != kNone)
                sampler.add_attribute(*owner, property, node, scene.nodes[node]);
        }
    }
}

}  // namespace rigbake::fbx
