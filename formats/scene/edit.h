// Changes to clips and transforms that lose nothing between the keys.
#pragma once

#include "formats/scene/scene.h"

namespace rigbake {

/// The part of `clip` from `start` to `end` seconds, moved to begin at zero.
Clip cut_clip(const Clip& clip, double start, double end);

/// A transform with one scale for all axes, which can therefore be put above any other without shear.
struct Similarity {
    Vec3 translation;
    Quat rotation;
    double scale = 1;  ///< Negative for a mirror.
};

/// Nothing if `matrix` stretches or shears.
std::optional<Similarity> as_similarity(const Affine& matrix);
/// Replace a joint's transform, or one track of it, by `above` times it.
void premultiply(const Similarity& above, Transform& transform);
void premultiply(const Similarity& above, Track& track);

/// A track of one key that holds one part of `transform`.
Track constant_track(uint32_t joint, Property property, const Transform& transform);
/// Adds a key to a track that is not cubic.
void append_key(Track& track, double seconds, const Transform& transform);

}  // namespace rigbake
