#include "bake/crowd/settings.h"

#include "formats/base/fields.h"

namespace rigbake {

void describe(Fields& fields, CrowdSettings& settings) {
    fields.choice("crowd", settings.floats,
                  "Add a texture of every clip's matrices, in half or full floats, for instanced crowds",
                  {"none", "half", "full"});
    fields.number("crowd_rate", settings.rate, "Frames a second in that texture", {0.01, 10'000}).shown_as("FPS");
}

}  // namespace rigbake
