#include "bake/clip/settings.h"

#include "formats/base/fields.h"

namespace rigbake {

void describe(Fields& fields, CodecSettings& settings) {
    fields.length("tolerance", settings.tolerance_metres, "How far a baked clip or path may stray from its source");
    fields.choice("error_at", settings.error_at,
                  "Hold the tolerance at every vertex and around the joints, or around the joints alone",
                  {"vertices", "joints"});
    fields
        .number("rate", settings.rate, "Resample clips at this many frames a second, instead of keeping every key",
                {0.01, 10'000})
        .shown_as("FPS");
}

}  // namespace rigbake
