#pragma once

namespace rigbake {

class Fields;

/// These can differ from clip to clip.
struct MotionSettings {};

/// For the whole asset.
struct PlaySettings {};

void describe(Fields& fields, MotionSettings& settings);

void describe(Fields& fields, PlaySettings& settings);

}  // namespace rigbake
