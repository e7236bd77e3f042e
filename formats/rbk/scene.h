#pragma once

#include <map>
#include <span>

#include "formats/runtime/src/scene/layout.h"
#include "formats/scene/scene.h"

namespace rigbake {

class FileWriter;

struct BakedCurve {
    std::string name;
    uint32_t joint = 0;
    CurveType type = CurveType::kProperty;
    double rest = 0;
    std::vector<rbk::layout::CurveClipRecord> clips;
    std::vector<rbk_curve_key> keys;
};

struct BakedScene {
    std::vector<BakedCurve> curves;
    std::string copyright;
    std::map<std::pair<rbk_kind, uint32_t>, std::string> extras;  ///< But for those that the joints hold.
};

/// The extras of the document, the clips and, if they are written, the meshes.
BakedScene gather_extras(const Scene& rig, bool with_meshes);

/// Also writes the joints' cameras, lights and extras.
void write_scene(const BakedScene& baked, std::span<const Node> joints, FileWriter& file);

}  // namespace rigbake
