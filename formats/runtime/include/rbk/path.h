/* Bézier paths, followed at constant speed.
 *
 * A path is a chain of segments. A place on it is given as a distance from its start, as a time, or as a parameter:
 * the index of a segment plus that segment's t, from 0 to 1. Positions are doubles with the path's origin added, so a
 * path far from the world's origin loses nothing. No call allocates. */
#ifndef RBK_PATH_H
#define RBK_PATH_H

#include "core.h"

#define RBK_PATH RBK_KIND('P', 'A', 'T', 'H')

enum { RBK_PATH_MAX_DEGREE = 32, RBK_PATH_MAX_POLYLINE = 1 << 20 };

typedef struct rbk_path {
    rbk_private private_;
} rbk_path;

RBK_API rbk_status rbk_path_get(const rbk_asset* asset, uint32_t index, rbk_path* path);

typedef struct rbk_path_info {
    uint32_t size;
    uint32_t closed; /* 1 if the path ends where it starts and is meant as a loop. */
    double length;
    double duration; /* 0 if it has none; a time is then a distance at 1 m/s. */
    double error;    /* How far a position at a distance may be from the true one. */
    double origin[3];
    double bounds_low[3], bounds_high[3]; /* With the origin added. */
    uint32_t segment_count;
    uint32_t marker_count;
    uint32_t table_count; /* Entries in the distance table. */
    uint32_t table_bytes;
    uint32_t frame_count; /* Stored frames; 0 if the path is level throughout and needs none. */
    uint32_t polyline_count;
    const float* polyline; /* The baked polyline, if one was asked for: x, y, z about the origin. */
    uint32_t timing_count; /* Keys that give the distance at a time; 0 if the path has only a duration and an easing. */
} rbk_path_info;
RBK_API rbk_status rbk_path_describe(const rbk_path* path, rbk_path_info* info);

/* The `*degree + 1` control points of a segment: x, y, z about the origin, inside the file. */
RBK_API rbk_status rbk_path_segment(const rbk_path* path, uint32_t segment, uint32_t* degree, const float** points);
/* Markers are in order of distance. */
RBK_API rbk_status rbk_path_marker(const rbk_path* path, uint32_t marker, const char** name, double* distance);
/* The index of the first marker with this name, or RBK_NONE. */
RBK_API uint32_t rbk_path_find_marker(const rbk_path* path, const char* name);

/* The quickest lookup: the position at a distance. NaN counts as zero, here and below. */
RBK_API void rbk_path_position(const rbk_path* path, double distance, rbk_wrap wrap, double position[3]);
/* The same for many followers. `positions` takes three numbers for each. */
RBK_API void rbk_path_positions(const rbk_path* path, const double* distances, uint32_t count, rbk_wrap wrap,
                                double* positions);

typedef uint32_t rbk_path_by;
enum { RBK_PATH_BY_DISTANCE = 0, RBK_PATH_BY_TIME = 1 /* With the path's easing. */, RBK_PATH_BY_PARAMETER = 2 };

typedef struct rbk_path_point {
    double position[3];
    double distance;
    double parameter;
    float tangent[3];  /* Unit length, towards the path's end. At a corner, that of the part that follows. */
    float up[3];       /* Unit length, at right angles to the tangent, with the tilt applied. */
    float rotation[4]; /* The frame: it takes +Z to the tangent and +Y to `up`. */
    float curvature;   /* 1 / radius; 0 at the very point where the derivative vanishes. */
    float direction;   /* -1 on the way back of RBK_WRAP_PING_PONG, else 1. */
} rbk_path_point;

/* Everything about one place. RBK_ERROR_ARGUMENT if `by` or `wrap` is unknown. */
RBK_API rbk_status rbk_path_sample(const rbk_path* path, rbk_path_by by, double value, rbk_wrap wrap,
                                   rbk_path_point* point);
/* The same for many followers. */
RBK_API rbk_status rbk_path_samples(const rbk_path* path, rbk_path_by by, const double* values, uint32_t count,
                                    rbk_wrap wrap, rbk_path_point* points);
/* The place nearest to `target`. RBK_ERROR_ARGUMENT if that is not finite. */
RBK_API rbk_status rbk_path_closest(const rbk_path* path, const double target[3], rbk_path_point* point);

typedef uint32_t rbk_polyline_by;
enum {
    RBK_POLYLINE_BY_COUNT = 0,   /* `value` points, evenly spaced; at least 2. */
    RBK_POLYLINE_BY_SPACING = 1, /* A point every `value` metres; the last step may be shorter. */
    RBK_POLYLINE_BY_FLATNESS = 2 /* No part of the path is over `value` metres from the line. Keeps corners. */
};
/* How many points the polyline has; 0 if the arguments are out of range or ask for over RBK_PATH_MAX_POLYLINE. */
RBK_API uint32_t rbk_path_polyline_count(const rbk_path* path, rbk_polyline_by by, double value);
/* Writes three numbers for each point; `capacity` counts points. The first and last are the path's ends, exactly. */
RBK_API rbk_status rbk_path_polyline(const rbk_path* path, rbk_polyline_by by, double value, double* positions,
                                     uint32_t capacity);

/* Curves whose control points move. `points` holds x, y, z for each of `degree + 1` control points, and `degree` is 1
 * to RBK_PATH_MAX_DEGREE. `t` is clamped. */

/* `derivative`, with respect to t, may be null. */
RBK_API rbk_status rbk_bezier_evaluate(const float* points, uint32_t degree, float t, float position[3],
                                       float derivative[3]);
/* The parts before and after `t`, of the same degree. Either may be `points` itself. */
RBK_API rbk_status rbk_bezier_split(const float* points, uint32_t degree, float t, float* before, float* after);

/* The bytes that rbk_path_build needs for a table of up to `table_count` entries; 0 if the arguments are out of range.
 * At 1 mm, 16 entries a segment are enough for most cubics. */
RBK_API size_t rbk_path_build_size(uint32_t degree, uint32_t segment_count, uint32_t table_count);
/* Makes a path in `memory`, aligned to RBK_ALIGNMENT, from `degree * segment_count + 1` control points: each segment
 * starts at the last point of the one before. Its table is refined to `tolerance` metres, its frames keep +Y up, and
 * its bounds are those of the control points. Every call above takes it, until `memory` changes; `points` is copied.
 * RBK_ERROR_CAPACITY if the table does not fit. A failure may overwrite `memory`, and so end a path built there. */
RBK_API rbk_status rbk_path_build(const float* points, uint32_t degree, uint32_t segment_count, double tolerance,
                                  void* memory, size_t size, rbk_path* path);

#endif
