// Weights, meshes and how they deform.
#pragma once

#include "formats/base/code.h"

namespace rigbake::codes {

inline constexpr Code kWeightSum{"weight_sum",
                                 "The weights of some vertices do not sum to 1, and were divided by their sum. "
                                 "Normalise the weights before exporting."};
inline constexpr Code kUnweightedVertex{"unweighted_vertex",
                                        "A skinned vertex has no weight, and was bound as its nearest painted vertex "
                                        "is, or else to the nearest joint. In FBX it stays with its mesh's node. Paint "
                                        "a weight on it."};
inline constexpr Code kRepeatedInfluence{"repeated_influence",
                                         "A vertex lists one joint more than once, and the weights were added "
                                         "together. Clean the weights before exporting."};
inline constexpr Code kNegativeWeight{"negative_weight",
                                      "A vertex has a weight below zero, which was dropped. Paint it again."};
inline constexpr Code kUnusedInfluence{"unused_influence",
                                       "An influence with no weight names a joint that the skin does not have. It was "
                                       "ignored, but other tools may refuse the file: have the exporter pad with 0."};
inline constexpr Code kInfluencesLimited{"influences_limited",
                                         "Some vertices have more influences than `--max-influences`; the message "
                                         "gives the cost. Limit them in the modelling tool to choose for yourself."};
inline constexpr Code kMeshToleranceMissed{"mesh_tolerance_missed",
                                           "A mesh is so large, or `--mesh-tolerance` so small, that even float "
                                           "weights do not hold it. The message gives what they do hold."};
inline constexpr Code kEmptyMesh{"empty_mesh", "A mesh has no vertices, and was left out. Delete it from the source."};
inline constexpr Code kLevelsGainLittle{"levels_gain_little",
                                        "Even the coarsest level of detail keeps over three quarters of the triangles. "
                                        "Allow a larger error in `--levels`, or pass `--no-keep-uv-seams`."};
inline constexpr Code kLevelMissed{"level_missed",
                                   "A level of detail has more triangles, or more error, than was asked for. Ask for "
                                   "less, or pass `--no-keep-uv-seams`."};
inline constexpr Code kJointsPruned{
    "joints_pruned", "`--prune-joints` dropped joints that move no vertex. Name those to keep with `--keep-joints`."};
inline constexpr Code kTextureEmbedded{"texture_embedded",
                                       "An image lies inside the source file, so `--no-embed-textures` has no path to "
                                       "refer to and its bytes were kept. Export with separate image files."};
inline constexpr Code kVolumeLoss{"volume_loss",
                                  "Linear skinning collapses the skin between two joints in a clip. Add a twist or "
                                  "helper joint there, or use dual quaternion skinning."};
inline constexpr Code kSelfIntersection{"self_intersection",
                                        "A clip drives the skin through itself where it is clear at rest. Ease the "
                                        "pose, or adjust the weights."};

}  // namespace rigbake::codes
