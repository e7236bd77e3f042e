#pragma once

namespace rigbake {

class FileWriter;

struct BakedPaths {};

void write_paths(const BakedPaths& baked, FileWriter& file);

}  // namespace rigbake
