// Heat diffusion, after Baran and Popović, "Automatic rigging and animation of 3D characters" (2007); and for garments,
// transfer with the gaps filled in, after Abdrashitov et al., "Robust skin weights transfer via weight inpainting"
// (2023).
#pragma once

#include "bake/mesh/weights/survey.h"

namespace rigbake::weights {

enum class Method : uint8_t {
    kHeat,
    kFill,    ///< A garment: it takes the body's weights where it matches, and they are continued over the rest.
    kFollow,  ///< It matches nowhere but sits on a larger piece, as a button does.
    kCopy,    ///< It matches nowhere and touches nothing, so the body's nearest weights must do.
};

/// For each piece.
std::vector<Method> choose_methods(const Shell& shell, const Survey& survey);

/// For each point. Nothing if the system cannot be solved.
std::optional<std::vector<Weights>> spread_weights(const Shell& shell, const Survey& survey,
                                                   std::span<const Method> methods, const Context& context);

}  // namespace rigbake::weights
