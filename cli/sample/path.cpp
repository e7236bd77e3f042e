#include "cli/sample/path.h"

namespace rigbake {

void describe(Fields&, PathSampleOptions&) {}

void sample_path(const rbk_asset&, const std::string&, const PathSampleOptions&, std::span<const double>, rbk_wrap,
                 Report&) {}

}  // namespace rigbake
