#include "bake/play/stages.h"

namespace rigbake {

void edit_loops(Scene&, std::span<const MotionSettings>, const Context&, Diagnostics&) {}

std::vector<std::string> joints_needed(std::span<const MotionSettings>, const PlaySettings&) { return {}; }

BakedPlay bake_play(Scene&, std::span<const MotionSettings>, const PlaySettings&, const Context&, Diagnostics&) {
    return {};
}

}  // namespace rigbake
