#include "formats/fbx/read.h"

#include <fmt/format.h>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/fbx/ascii.h"
#include "formats/fbx/binary.h"
#include "formats/fbx/clips.h"
#include "formats/fbx/drawn.h"
#include "formats/fbx/kept.h"
#include "formats/fbx/materials.h"
#include "formats/fbx/meshes.h"
#include "formats/fbx/unread.h"

namespace rigbake {
namespace fbx {
namespace {

void read_units_and_axes(const Document& document, Scene& scene) {
    const Properties& settings = document.settings();
    double centimetres = settings.real("UnitScaleFactor", 1);
    if (!(centimetres > 1 / limits::kMagnitude && is_sane(centimetres))) {
        centimetres = 1;
        document.warn(codes::kMalformed, "GlobalSettings",
                      "the unit is not usable, so centimetres are assumed; give the right one with --scale");
    }
    scene.metres_per_unit = centimetres / 100;

    constexpr const char* kAxisNames[3] = {"CoordAxis", "UpAxis", "FrontAxis"};
    Affine axes{{}, {}, {}, {}};
    for (int64_t row = 0; row < 3; ++row) {
        const int64_t axis = settings.integer(kAxisNames[row], row);
        const int64_t sign = settings.integer(std::string(kAxisNames[row]) + "Sign", 1);
        if (axis >= 0 && axis < 3) axes.axis(axis)[row] = sign < 0 ? -1 : 1;
    }
    if (determinant(axes) != 0) {
        scene.axes = axes;
    } else {
        document.warn(codes::kMalformed, "GlobalSettings",
                      "the axes are not three different ones, so Y is assumed to be up; give the right one with --up");
    }
}

void note_constraints(const Document& document) {
    for (const Object& object : document.objects()) {
        if (object.kind != "Constraint") continue;
        document.note(codes::kUnsupportedFeature, label("constraint", object.name),
                      "constraints are not evaluated; if one moves a joint, bake the animation on export");
    }
}

Scene read_scene(Budget& budget, const Input& input, Diagnostics& diagnostics) {
    if (input.bytes.size() > limits::kFileBytes) {
        fail(codes::kOverLimit, "", fmt::format("the file is over {}; split it", format_bytes(limits::kFileBytes)));
    }
    Tree tree(budget);
    std::string decoded;
    if (is_binary(input.bytes)) {
        parse_binary(input.bytes, tree);
    } else {
        // Names are decoded one by one, so only a file with a byte order mark needs a copy.
        const bool marked = has_byte_order_mark(input.bytes);
        if (marked) decoded = decode_text(input.bytes);
        parse_ascii(marked ? std::string_view(decoded) : as_text(input.bytes), tree);
    }
    const Document document(tree, input, diagnostics);
    Scene scene;
    read_units_and_axes(document, scene);
    const Rig rig = read_rig(document);
    for (const RigNode& node : rig.nodes) scene.nodes.push_back({node.object->name, node.parent});
    const std::vector<MorphDriver> drivers = read_meshes(document, input, rig, scene);
    mark_undrawn(document, rig, scene);
    drop_black_colours(document, scene);
    read_kept(document, rig, scene);
    read_clips(document, rig, drivers, scene);
    note_constraints(document);
    note_unread(document, rig);
    return scene;
}

}  // namespace
}  // namespace fbx

std::optional<Scene> read_fbx_within(fbx::Budget& budget, const Input& input, Diagnostics& diagnostics) {
    try {
        return fbx::read_scene(budget, input, diagnostics);
    } catch (const fbx::Failure& failure) {
        diagnostics.error(failure.code, {input.path, failure.place, failure.line}, failure.message);
        return std::nullopt;
    }
}

std::optional<Scene> read_fbx(const Input& input, Diagnostics& diagnostics) {
    fbx::Budget budget(input.bytes.size());
    return read_fbx_within(budget, input, diagnostics);
}

}  // namespace rigbake
