#pragma once

namespace rigbake {

class Fields;

/// For the whole asset.
struct PhysicsSettings {};

void describe(Fields& fields, PhysicsSettings& settings);

}  // namespace rigbake
