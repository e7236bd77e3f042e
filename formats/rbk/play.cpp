#include "formats/rbk/play.h"

namespace rigbake {

void write_play(const BakedPlay&, FileWriter&) {}

}  // namespace rigbake
