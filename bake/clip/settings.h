#pragma once

namespace rigbake {

class Fields;

/// These can differ from clip to clip.
struct CodecSettings {
    double tolerance_metres = 1e-4;
};

void describe(Fields& fields, CodecSettings& settings);

}  // namespace rigbake
