#include "cli/sample/play.h"

namespace rigbake {

void describe(Fields&, PlaySampleOptions&) {}

std::vector<SampledFrame> sample_tree(const rbk_asset&, const std::string&, const PlaySampleOptions&,
                                      std::span<const double>, Report&) {
    return {};
}

void sample_motion(const rbk_asset&, uint32_t, std::span<const double>, rbk_wrap, Report&) {}

}  // namespace rigbake
