#pragma once

namespace rigbake {

class Fields;

/// For the whole asset.
struct MeshSettings {};

void describe(Fields& fields, MeshSettings& settings);

}  // namespace rigbake
