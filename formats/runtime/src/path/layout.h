// A path as it lies in the file. docs/format/path.md describes every field.
#pragma once

#include "../../include/rbk/path.h"
#include "../layout.h"

namespace rbk::layout {

inline constexpr uint32_t kPathClosed = 1, kPathTimed = 2;

/// The start of a span of the distance table. Within a span, t is a cubic in the distance.
struct PathEntry {
    double distance;
    uint32_t segment;
    float t;
    float shape[2];  ///< The inner Bézier coefficients of that cubic, scaled to run from 0 to 1.
};
static_assert(sizeof(PathEntry) == 24);

inline constexpr float kPathFrameUnit = 32767;

struct PathFrame {
    double parameter;
    int16_t rotation[4];  ///< In units of 1 / kPathFrameUnit.
};
static_assert(sizeof(PathFrame) == 16);

struct PathMarker {
    double distance;
    uint32_t name;
    uint32_t reserved;
};
static_assert(sizeof(PathMarker) == 16);

struct PathHeader {
    uint32_t header_size;
    uint32_t flags;
    double origin[3];
    double end[3];  ///< The last point, unrounded.
    double length;
    double duration;
    float bounds_low[3], bounds_high[3];  ///< About the origin.
    float easing[4];
    float up[3];
    float error;
    ArrayRef points;     ///< float[3], packed; neighbouring segments share a point.
    ArrayRef residuals;  ///< float[3], packed: what rounding took from each point. Empty unless it matters.
    ArrayRef knots;      ///< uint32_t, packed: the first point of each segment, then the last point.
    ArrayRef table;      ///< PathEntry, packed; the last one is the path's end.
    ArrayRef frames;     ///< PathFrame, packed
    ArrayRef markers;    ///< PathMarker
    ArrayRef polyline;   ///< float[3], packed
    uint32_t reserved;
};
static_assert(sizeof(PathHeader) == 216 && offsetof(PathHeader, points) == 128);

struct PathTiming {
    double time;  ///< As a share of the duration.
    double distance;
};
static_assert(sizeof(PathTiming) == 16);

/// The header of a path with kPathTimed. Such a chunk has version 2, since an older reader would keep an even speed.
struct TimedPathHeader : PathHeader {
    ArrayRef timing;  ///< PathTiming, packed
    uint32_t more_reserved;
};
static_assert(sizeof(TimedPathHeader) == 232);

}  // namespace rbk::layout
