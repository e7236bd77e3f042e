#include "formats/rbk/clip.h"

namespace rigbake {

void write_clips(const BakedClips&, FileWriter&) {}

}  // namespace rigbake
