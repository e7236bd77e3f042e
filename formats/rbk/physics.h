#pragma once

namespace rigbake {

class FileWriter;

struct BakedPhysics {};

void write_physics(const BakedPhysics& baked, FileWriter& file);

}  // namespace rigbake
