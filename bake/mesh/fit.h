// Chooses the few weights that deform a vertex most as all of its weights do.
#pragma once

#include "bake/mesh/separation.h"

namespace rigbake {

/// The heaviest `limit` influences, normalised.
FewInfluences<float> heaviest_influences(std::span<const Influence> source, uint32_t limit);

/// At most `limit` of the site's joints, with the non-negative weights that sum to one and have the least squared
/// error: that over the clips, plus `bend_share` times that over generated bends.
FewInfluences<float> fit_influences(const Site& site, const Separations& separations, uint32_t limit,
                                    double bend_share);

enum class PoseKind : uint8_t { kClips, kBends };

/// The mean squared distance, in square metres, between the site as `kept` moves it and as the source does.
double mean_square_error(const Site& site, const FewInfluences<float>& kept, const Separations& separations,
                         PoseKind poses);

}  // namespace rigbake
