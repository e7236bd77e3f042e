#pragma once

namespace rigbake {

class FileWriter;

struct BakedPlay {};

void write_play(const BakedPlay& baked, FileWriter& file);

}  // namespace rigbake
