#pragma once

namespace rigbake {

class FileWriter;

struct BakedMeshes {};

void write_meshes(const BakedMeshes& baked, FileWriter& file);

}  // namespace rigbake
