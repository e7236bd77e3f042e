#include "formats/rbk/path.h"

namespace rigbake {

void write_paths(const BakedPaths&, FileWriter&) {}

}  // namespace rigbake
