// What a scene holds for the engine's sake, apart from shapes and motion: cameras and lights.
#pragma once

#include <string>

#include "formats/base/math.h"

namespace rigbake {

/// As in glTF: it looks down -Z with +Y up, and ignores its node's scale. Lengths are in the scene's unit.
struct Camera {
    std::string name;
    bool orthographic = false;
    double yfov = 0;                         ///< Radians from the picture's bottom to its top, in perspective.
    double aspect_ratio = 0;                 ///< Width over height, in perspective; 0 takes the window's.
    double half_width = 0, half_height = 0;  ///< Of an orthographic picture.
    double znear = 0, zfar = 0;              ///< A `zfar` of 0 is no limit.
    Quat aim;                                ///< Node from camera.
    std::string extras;

    /// Whether glTF allows it, and float32 holds it.
    bool is_sound() const;
};

enum class LightType : uint8_t { kPoint, kDirectional, kSpot };

/// As in KHR_lights_punctual: it shines down -Z.
struct Light {
    std::string name;
    LightType type = LightType::kPoint;
    Vec3 colour{1, 1, 1};
    double intensity = 1;
    double range = 0;                               ///< 0 is no limit.
    double inner_angle = 0, outer_angle = kPi / 4;  ///< Radians from a spot's axis.
    Quat aim;                                       ///< Node from light.
    std::string extras;

    bool is_sound() const;
};

}  // namespace rigbake
