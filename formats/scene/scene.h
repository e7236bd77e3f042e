// What an importer makes of a file: owning values, linked by index, in the file's own units and axes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/base/math.h"
#include "formats/scene/kept.h"
#include "formats/scene/material.h"

namespace rigbake {

struct Node {
    std::string name;
    uint32_t parent = kNone;
    Transform rest;
    uint32_t source_index = kNone;  ///< Its index as imported. Set when the baker reorders the nodes.
    bool is_helper = false;         ///< Added by the reader, to take its parent's uneven scale off its children.
    std::string role = {};          ///< Its part in a humanoid, if the file or the user says: "left_upper_arm".
    std::string extras = {};        ///< Custom properties, as JSON text; empty if there are none.
    std::optional<Camera> camera = {};
    std::optional<Light> light = {};
};

/// What a named curve animates: a custom property of its node, or its node's camera or light.
enum class CurveType : uint8_t { kProperty, kYfov, kIntensity };

/// One animatable morph weight. The meshes of a node share its morphs.
struct Morph {
    std::string name;
    uint32_t node = kNone;
    double rest_weight = 0;               ///< 1 is the full target; not clamped.
    std::optional<CurveType> curve = {};  ///< Set on one that stands in for a named curve while clips are edited.
};

enum class Property : uint8_t { kTranslation, kRotation, kScale, kWeight };
/// As glTF defines them; linear rotations slerp the short way.
enum class Interpolation : uint8_t { kLinear, kStep, kCubic };

constexpr size_t component_count(Property property) {
    return property == Property::kRotation ? 4 : property == Property::kWeight ? 1 : 3;
}

struct Track {
    uint32_t target = 0;  ///< A node, or a morph for `kWeight`.
    Property property = Property::kTranslation;
    Interpolation interpolation = Interpolation::kLinear;
    /// Seconds, never decreasing, at least one. Two keys at one time are a jump, and the later one holds from then.
    /// The end values hold outside the keys.
    std::vector<double> times;
    /// `component_count` numbers a key; for `kCubic` three times that: incoming slope, value, outgoing slope.
    /// Rotations need not have unit length.
    std::vector<double> values;
};

/// How faithful a retargeted humanoid clip is to its source.
struct RetargetFit {
    double slide_metres = 0;  ///< The furthest that a planted foot strays, beyond what it does in the source.
    double limb_radians = 0;  ///< The widest angle between a bone of a limb and the source's.
    /// Time `t` shows the source's clip of this name at `source_start + t * source_speed`, whatever edits follow.
    std::string source_clip = {};
    double source_start = 0, source_speed = 1;
};

struct NamedCurve {
    std::string name;  ///< For a property, its JSON pointer below the node's extras: "speed", or "tint/0".
    uint32_t node = 0;
    CurveType type = CurveType::kProperty;
    double rest = 0;
    Track track;  ///< Of `Property::kWeight`; its target means nothing.
};

struct Clip {
    std::string name;
    std::string file;              ///< Where it came from, for diagnostics. Set by `import_file`.
    double duration = 0;           ///< Seconds. The clip runs from 0.
    double frame_rate = 0;         ///< The rate that the file declares, or 0 (glTF declares none).
    bool loops = false;            ///< Declared a loop by the user.
    bool closed = false;           ///< Its two ends were made equal, and must decode to the same pose.
    std::vector<Track> tracks;     ///< At most one for each target and property; the rest pose fills in.
    bool empty_take = false;       ///< The file has no key for it at all.
    std::string former_name = {};  ///< What it would be called if empty takes were kept, where that is something else.
    std::optional<RetargetFit> retargeted = {};
    std::vector<NamedCurve> curves = {};
    std::string extras = {};
};

struct Skin {
    std::string name;
    std::vector<uint32_t> joints;      ///< Nodes.
    std::vector<Affine> inverse_bind;  ///< Joint from mesh, one for each of `joints`.
};

struct Influence {
    uint32_t joint = 0;  ///< An index into `Skin::joints`; anything at all if the weight is zero.
    float weight = 0;
};

/// What one morph adds to one mesh at weight 1.
struct MorphTarget {
    uint32_t morph = 0;
    std::vector<uint32_t> vertices;  ///< Ascending; those that it moves.
    std::vector<Vec3f> positions;    ///< One for each of `vertices`.
    std::vector<Vec3f> normals;      ///< Likewise, or empty.
};

/// The coarsest level of detail that a source may bring.
inline constexpr uint8_t kLastLevel = 15;

enum class Topology : uint8_t { kTriangles, kLines, kPoints };

/// The part of a node's geometry that has one material. Every attribute is empty or has an element for each position.
struct Mesh {
    std::string name;
    uint32_t node = 0;
    uint32_t skin = kNone;  ///< With a skin the node's transform is ignored; without one the mesh follows the node.
    uint32_t material = kNone;
    Topology topology = Topology::kTriangles;
    std::vector<uint32_t> indices;  ///< A plain list, anticlockwise; never strips or fans.
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;
    std::vector<std::array<float, 4>> tangents;              ///< w is the handedness.
    std::vector<std::vector<std::array<float, 2>>> uv_sets;  ///< The origin is the image's top left, as in glTF.
    std::vector<std::array<float, 4>> colours;               ///< Linear RGBA.
    uint32_t influences_per_vertex = 0;                      ///< Above 0 exactly when there is a skin.
    std::vector<Influence> influences;  ///< As authored: any sum, repeats, and zero weights as padding.
    std::vector<MorphTarget> targets;
    bool hidden = false;                               ///< It may collide, but is not drawn.
    uint8_t first_level = 0, last_level = kLastLevel;  ///< The authored levels of detail at which it is drawn.
    std::string extras = {};
    std::string part_file = {};  ///< For diagnostics, if it came from another file than the scene's.
};

/// After `canonicalise` a scene is in metres with Y up, parents come before children, names are unique, rotations at
/// rest have unit length and no key is before zero. Every later stage takes it in that form and calls nodes joints.
struct Scene {
    std::string file;                       ///< For diagnostics. Set by `import_file`.
    std::optional<double> metres_per_unit;  ///< Empty if the format has no unit.
    Affine axes;  ///< Takes the file's axes to right-handed, Y up: a signed permutation, applied above the roots.
    std::vector<Node> nodes;
    std::vector<Morph> morphs;
    std::vector<Skin> skins;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<Clip> clips;
    std::string copyright = {};
    enum : size_t { kSceneExtras, kAssetExtras, kRootExtras };
    std::array<std::string, 3> extras = {};  ///< Of glTF's default scene, its asset and its root.
};

}  // namespace rigbake
