// A clip whose tracks each keep their own keys; docs/format/clip.md describes it.
#pragma once

#include "../file.h"
#include "layout.h"

namespace rbk::detail {

/// The list of tracks, which lies where another clip has its blocks.
struct KeyedTracks {
    const uint8_t* bytes;

    uint32_t count() const { return read_unaligned<uint32_t>(bytes); }
    layout::KeyedTrack operator[](size_t i) const {
        return read_unaligned<layout::KeyedTrack>(bytes + sizeof(uint32_t) + i * sizeof(layout::KeyedTrack));
    }
    const uint8_t* values(const layout::KeyedTrack& track) const {
        return bytes + track.offset + size_t{track.key_count} * sizeof(double);
    }
};

bool check_keyed_tracks(KeyedTracks tracks, size_t size, uint32_t joints, uint32_t morphs);

/// Writes over the floats of a pose, or over the weights. `places` says where each goes, or is null for its own place.
void sample_keyed_tracks(KeyedTracks tracks, double seconds, bool morphs, const uint32_t* places, float* out);
void sample_keyed_joint(KeyedTracks tracks, double seconds, uint32_t joint, rbk_transform* local);

}  // namespace rbk::detail
