// Blend shapes. A channel's percentage drives one morph for each of its shapes.
#pragma once

#include "formats/fbx/document.h"

namespace rigbake::fbx {

struct ShapeOffset {
    uint32_t point = 0;
    Vec3 position, normal;
};

struct Shape {
    std::string name;
    std::vector<ShapeOffset> offsets;  ///< By control point, one for each at most.
    bool has_normals = false;
};

/// Where a channel's percentage comes from, and which morphs it drives.
struct MorphDriver {
    const Object* owner = nullptr;
    std::string_view property;
    double percent = 0;             ///< Without animation.
    std::vector<double> stops;      ///< The percentage at which each shape is whole: ascending, and never 0.
    const Object* model = nullptr;  ///< The instance, which old files animate in the owner's stead.
    /// Blender repeats a channel's curve on this, under the channel's name. Null for a shape nested in it.
    const Object* geometry = nullptr;
    uint32_t first_morph = 0;
};

struct ShapeChannel {
    MorphDriver driver;
    std::vector<Shape> shapes;  ///< One for each stop.
};

std::vector<ShapeChannel> read_shapes(const Document& document, const Object& geometry, size_t point_count,
                                      const std::string& place);

/// The weight of one shape. The mesh moves in a straight line between neighbouring stops, the base mesh being a stop
/// at 0, and carries straight on past the outermost ones.
double shape_weight(std::span<const double> stops, size_t shape, double percent);

}  // namespace rigbake::fbx
