#pragma once

#include <cstdint>
#include <optional>

namespace rigbake {

class Fields;

/// Where a clip's error is bounded: around its joints, or there and at its meshes' vertices.
enum class ErrorAt : uint8_t { kVertices, kJoints };

/// These can differ from clip to clip.
struct CodecSettings {
    double tolerance_metres = 1e-4;
    ErrorAt error_at = ErrorAt::kVertices;
    std::optional<double> rate;  ///< Frames a second to resample at.
};

void describe(Fields& fields, CodecSettings& settings);

}  // namespace rigbake
