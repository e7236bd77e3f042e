// Plays encoded bytes through the runtime and compares them with the source.
#pragma once

#include "bake/clip/error_curve.h"
#include "bake/clip/timeline.h"

namespace rigbake {

struct VerifyJob {
    const ErrorMeter& meter;
    const SourcePlayer& source;
    const Timeline& timeline;
    std::span<const double> keys;  ///< The source's `key_times`.
    const rbk_asset& asset;
    rbk_clip clip;
    double limit = 0;  ///< Gaps are searched more finely where the error might pass this.
};

/// The worst error in one segment: at its frames, at the source's keys, and between them as docs/clips.md describes.
ErrorSample verify_segment(const VerifyJob& job, size_t segment);

}  // namespace rigbake
