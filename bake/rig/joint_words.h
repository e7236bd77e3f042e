// What a joint's name says about it, in the conventions of the common tools.
#pragma once

#include <cstdint>
#include <string_view>

namespace rigbake {

/// `kArm`, `kLeg`, `kShoulder` and `kHip` mean different bones in different rigs; the hierarchy must tell which.
enum class BodyWord : uint8_t {
    kUnknown,
    kHips,
    kPelvis,
    kSpine,
    kNeck,
    kHead,
    kCollar,
    kShoulder,
    kUpperArm,
    kArm,
    kLowerArm,
    kHand,
    kHip,
    kUpperLeg,
    kLeg,
    kLowerLeg,
    kFoot,
    kToes,
    kPalm,
    kThumb,
    kIndex,
    kMiddle,
    kRing,
    kLittle
};

struct JointWords {
    BodyWord part = BodyWord::kUnknown;
    int side = -1;         ///< 0 is left and 1 right.
    bool control = false;  ///< A handle for the animator, such as an IK target.
    bool twist = false;    ///< It spreads a limb's roll along the bone.
    bool tip = false;      ///< It only marks the end of a bone.
};

JointWords read_joint_name(std::string_view name);

}  // namespace rigbake
