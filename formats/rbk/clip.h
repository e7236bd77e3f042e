#pragma once

namespace rigbake {

class FileWriter;

struct BakedClips {};

void write_clips(const BakedClips& baked, FileWriter& file);

}  // namespace rigbake
