// Decides, once, where each track of a library goes in a character's pose.
#include "binding.h"

#include "../clip/handle.h"
#include "../clip/keyed.h"
#include "../matrix.h"

namespace rbk::detail {
namespace {

constexpr uint32_t kFloats = layout::kTransformFloats, kTranslationFloat = 4, kScaleFloat = 7;
// Offsets and scales within this share of each other are the same, as exports of one rig are.
constexpr float kSameShare = 1e-3f;
// A constant that is this near to the rest pose is an exporter's or the codec's rounding, not a change.
constexpr float kUnchangedShare = 1e-2f;
// More joints than this above a bone, which only one file has, are no exporter's wrapping.
constexpr uint32_t kMostWrappers = 32;

// What is known of a joint or morph of the library.
enum Trait : uint8_t {
    kIsProp = 1,  // as mark_props writes it
    kTurns = 2,
    kShifts = 4,  // or, for a morph, changes
    kScales = 8,
    kMoves = kTurns | kShifts | kScales,
    kHasChild = 16,
    kForks = 32,
    kBelowFork = 64
};

rbk_binding lay_out_binding(const rbk_asset& character, const rbk_asset& library) {
    const uint64_t joints = joint_count(character.private_), their_joints = joint_count(library.private_),
                   their_morphs = morph_count(library.private_);
    Shelves shelves{sizeof(rbk_binding)};
    return {character,
            library,
            shelves.add(joints, sizeof(rbk_transform)),
            shelves.add(morph_count(character.private_)),
            shelves.add(their_joints * kFloats),
            shelves.add(their_joints),
            shelves.add(their_morphs),
            shelves.add(joints),
            shelves.add(joints * rbk_count(&library, RBK_MASK)),
            shelves.add(greater(pairing_words(character), joints + their_joints + their_morphs)),
            shelves.total()};
}

bool is_near(Vec3 a, Vec3 b, float share) { return length(a - b) <= share * greater(length(a), length(b)) + 1e-6f; }

// The nearest paired joint above one, and what the unpaired ones between amount to.
struct Anchor {
    uint32_t joint;
    rbk_matrix between;
    bool is_still;
};

// `traits` may be null, for joints that nothing moves.
Anchor anchor_above(const rbk_asset& asset, const uint32_t* partners, const uint32_t* traits, uint32_t joint) {
    Anchor anchor{rbk_joint_parent(&asset, joint), kIdentityMatrix, true};
    for (uint32_t passed = 0; anchor.is_still && anchor.joint != RBK_NONE && partners[anchor.joint] == RBK_NONE;) {
        anchor.between = product(matrix_of(rbk_rest_pose(&asset)[anchor.joint]), anchor.between);
        anchor.is_still = ++passed <= kMostWrappers && !(traits && traits[anchor.joint] & kMoves);
        anchor.joint = rbk_joint_parent(&asset, anchor.joint);
    }
    return anchor;
}

class Binder {
public:
    explicit Binder(rbk_binding& binding)
        : binding_(binding),
          character_(binding.character),
          library_(binding.library),
          joints_(words(binding.joints)),
          morphs_(words(binding.morphs)),
          sources_(words(binding.source_joints)),
          character_props_(words(binding.scratch)),
          traits_(character_props_ + joint_count(character_.private_)),
          morph_traits_(traits_ + joint_count(library_.private_)) {}

    bool bind(rbk_binding_info& info) {
        pair_names(library_, character_, RBK_JOINT, false, joints_, words(binding_.scratch));
        pair_names(library_, character_, RBK_MORPH, false, morphs_, words(binding_.scratch));
        for (uint32_t joint = 0; joint < joint_count(character_.private_); ++joint) sources_[joint] = RBK_NONE;
        for (uint32_t source = 0; source < joint_count(library_.private_); ++source) {
            if (joints_[source] != RBK_NONE) sources_[joints_[source]] = source;
        }
        mark_props(character_, character_props_);
        mark_props(library_, traits_);
        mark_tracks();
        info.refused_joint = check_parents();
        const uint32_t played = tally(joints_, traits_, joint_count(library_.private_), info.joint_count, info) +
                                tally(morphs_, morph_traits_, morph_count(library_.private_), info.morph_count, info);
        const bool plays = info.skipped_tracks > 0 ? played > 0 : info.joint_count + info.morph_count > 0;
        if (!plays || info.refused_joint != RBK_NONE) return false;
        mark_forks();
        lead_joints();
        lead_morphs();
        lead_masks();
        return true;
    }

private:
    uint32_t* words(size_t place) const { return shelf<uint32_t>(&binding_, place); }
    bool is_prop(uint32_t source) const { return traits_[source] & kIsProp || character_props_[joints_[source]]; }

    // Returns how many of those that move are paired.
    static uint32_t tally(const uint32_t* partners, const uint32_t* traits, uint32_t count, uint32_t& paired,
                          rbk_binding_info& info) {
        uint32_t played = 0;
        for (uint32_t i = 0; i < count; ++i) {
            paired += partners[i] != RBK_NONE ? 1 : 0;
            if (traits[i] & kMoves) ++(partners[i] != RBK_NONE ? played : info.skipped_tracks);
        }
        return played;
    }

    // `target` counts the floats of the library's pose. `constant` is null for a track that moves.
    void mark_joint_float(uint32_t target, const uint8_t* constant) {
        const uint32_t part = target % kFloats;
        const uint32_t first = part >= kScaleFloat ? kScaleFloat : part >= kTranslationFloat ? kTranslationFloat : 0;
        const auto* rest = reinterpret_cast<const float*>(rbk_rest_pose(&library_) + target / kFloats);
        if (constant && absolute(read_unaligned<float>(constant) - rest[part]) <=
                            kUnchangedShare * length(load3(rest + first)) + 1e-6f) {
            return;
        }
        traits_[target / kFloats] |= first == kScaleFloat ? kScales : first == kTranslationFloat ? kShifts : kTurns;
    }

    void mark_block(const uint8_t* block, bool of_morphs) {
        const auto header = read_unaligned<layout::BlockHeader>(block);
        const layout::BlockArrays arrays(header);
        const auto mark_rotations = [&](size_t start, size_t count, size_t bytes_each) {
            for (size_t i = 0; i < count; ++i) {
                const size_t place = layout::BatchPlace(i, count, bytes_each).at(layout::kJointPlane);
                traits_[header.first + block[start + place]] |= kTurns;
            }
        };
        const auto mark_scalars = [&](size_t start, size_t count, size_t bytes_each) {
            for (const uint8_t* next = block + start; count > 0; --count, next += bytes_each) {
                const uint32_t target = read_unaligned<uint16_t>(next);
                if (of_morphs) {
                    morph_traits_[header.first + target] = kShifts;
                } else {
                    mark_joint_float(header.first * kFloats + target,
                                     bytes_each == layout::kConstantScalarBytes ? next + 2 : nullptr);
                }
            }
        };
        mark_rotations(arrays.rotations, header.rotations, layout::kRotationPlanes);
        mark_rotations(arrays.constant_rotations, header.constant_rotations, layout::kConstantRotationBytes);
        mark_scalars(arrays.scalars, header.scalars, layout::kScalarBytes);
        mark_scalars(arrays.constant_scalars, header.constant_scalars, layout::kConstantScalarBytes);
    }

    void mark_keyed(KeyedTracks tracks) {
        for (uint32_t index = 0; index < tracks.count(); ++index) {
            const layout::KeyedTrack track = tracks[index];
            const bool constant = track.key_count == 1 && track.property != layout::kKeyedRotation &&
                                  track.interpolation != layout::kKeyedCubic;
            for (uint32_t i = 0; track.property != layout::kKeyedWeight && i < layout::keyed_width(track.property); ++i)
                mark_joint_float(layout::keyed_float(track) + i,
                                 constant ? tracks.values(track) + i * sizeof(float) : nullptr);
            if (track.property == layout::kKeyedWeight) morph_traits_[track.target] = kShifts;
        }
    }

    void mark_tracks() {
        for (uint32_t morph = 0; morph < morph_count(library_.private_); ++morph) morph_traits_[morph] = 0;
        for (uint32_t index = 0, count = rbk_count(&library_, RBK_CLIP); index < count; ++index) {
            rbk_clip clip;
            if (rbk_clip_get(&library_, index, &clip) != RBK_OK) continue;
            const auto header = read_unaligned<layout::ClipHeader>(clip.private_.chunk);
            const uint8_t* block = clip.private_.pointers[kJointBlocks];
            if (header.flags & layout::kClipKeyed) mark_keyed({block});
            for (uint32_t i = 0; i < uint32_t{header.joint_blocks} + header.morph_blocks; ++i) {
                mark_block(block, i >= header.joint_blocks);
                block += read_unaligned<layout::BlockHeader>(block).size;
            }
        }
    }

    bool parents_agree(uint32_t joint) const {
        const Anchor ours = anchor_above(character_, sources_, nullptr, joint);
        const Anchor theirs = anchor_above(library_, joints_, traits_, sources_[joint]);
        bool agree = ours.is_still && theirs.is_still &&
                     (ours.joint == RBK_NONE ? RBK_NONE : sources_[ours.joint]) == theirs.joint;
        for (uint32_t c = 0; c < 4; ++c)
            agree = agree && is_near(matrix_column(ours.between, c), matrix_column(theirs.between, c), kSameShare);
        return agree;
    }

    // Returns the first bone that hangs elsewhere in the library. A prop that does so only shares its name.
    uint32_t check_parents() {
        for (uint32_t joint = 0; joint < joint_count(character_.private_); ++joint) {
            const uint32_t source = sources_[joint];
            if (source == RBK_NONE || parents_agree(joint)) continue;
            if (!is_prop(source)) return joint;
            joints_[source] = sources_[joint] = RBK_NONE;
        }
        return RBK_NONE;
    }

    // Down to the first fork, which is usually the hips, an offset is where the body stands and not a bone's length.
    void mark_forks() {
        const uint32_t count = joint_count(library_.private_);
        for (uint32_t source = 0; source < count; ++source) {
            const uint32_t parent = rbk_joint_parent(&library_, source);
            if (parent == RBK_NONE || joints_[source] == RBK_NONE || is_prop(source)) continue;
            traits_[parent] |= traits_[parent] & kHasChild ? kForks : kHasChild;
        }
        for (uint32_t source = 0; source < count; ++source) {
            const uint32_t parent = rbk_joint_parent(&library_, source);
            if (parent != RBK_NONE && traits_[parent] & (kForks | kBelowFork)) traits_[source] |= kBelowFork;
        }
    }

    void lead_joints() {
        auto* rest = shelf<rbk_transform>(&binding_, binding_.rest_pose);
        uint32_t* targets = words(binding_.joint_targets);
        for (uint32_t joint = 0; joint < joint_count(character_.private_); ++joint)
            rest[joint] = rbk_rest_pose(&character_)[joint];
        for (uint32_t source = 0; source < joint_count(library_.private_); ++source, targets += kFloats) {
            for (uint32_t i = 0; i < kFloats; ++i) targets[i] = RBK_NONE;
            const uint32_t joint = joints_[source], traits = traits_[source];
            if (joint == RBK_NONE) continue;
            const rbk_transform ours = rest[joint], &theirs = rbk_rest_pose(&library_)[source];
            const auto take = [&](uint32_t first, uint32_t count) {
                for (uint32_t i = first; i < first + count; ++i) {
                    targets[i] = joint * kFloats + i;
                    reinterpret_cast<float*>(rest + joint)[i] = reinterpret_cast<const float*>(&theirs)[i];
                }
            };
            // A file of clips may rest in any pose, so a bone's rotation is the library's even without a track.
            const bool is_bone = !is_prop(source);
            if (traits & kTurns || is_bone) take(0, 4);
            if (traits & kShifts || (is_bone && !(traits & kBelowFork)) ||
                is_near(load3(ours.translation), load3(theirs.translation), kSameShare)) {
                take(kTranslationFloat, 3);
            }
            if (traits & kScales || is_near(load3(ours.scale), load3(theirs.scale), kSameShare)) take(kScaleFloat, 3);
        }
    }

    void lead_morphs() {
        auto* rest = shelf<float>(&binding_, binding_.rest_morphs);
        for (uint32_t i = 0; i < morph_count(character_.private_); ++i) rest[i] = rbk_rest_morphs(&character_)[i];
        for (uint32_t source = 0; source < morph_count(library_.private_); ++source) {
            const uint32_t morph = morphs_[source];
            if (morph != RBK_NONE && morph_traits_[source]) rest[morph] = rbk_rest_morphs(&library_)[source];
        }
    }

    // A joint that the library lacks takes its parent's weight, as it would have in a mask baked for the character.
    void lead_masks() {
        const uint32_t joints = joint_count(character_.private_);
        auto* weights = shelf<float>(&binding_, binding_.masks);
        for (uint32_t mask = 0, count = rbk_count(&library_, RBK_MASK); mask < count; ++mask, weights += joints) {
            const float* theirs = rbk_mask_weights(&library_, mask);
            for (uint32_t joint = 0; theirs && joint < joints; ++joint) {
                const uint32_t source = sources_[joint], parent = rbk_joint_parent(&character_, joint);
                weights[joint] = source != RBK_NONE ? theirs[source] : parent != RBK_NONE ? weights[parent] : 0;
            }
        }
    }

    rbk_binding& binding_;
    const rbk_asset &character_, &library_;
    uint32_t *joints_, *morphs_, *sources_;
    // These take over the scratch once the names are paired.
    uint32_t *character_props_, *traits_, *morph_traits_;
};

void bind_handle(const rbk_binding* binding, rbk_private& handle) {
    const uint64_t address = reinterpret_cast<uintptr_t>(binding);
    handle.skeleton = binding->character.private_.skeleton;
    handle.words[2] = static_cast<uint32_t>(address);
    handle.words[3] = static_cast<uint32_t>(address >> 32);
}

}  // namespace
}  // namespace rbk::detail

using namespace rbk::detail;

size_t rbk_binding_size(const rbk_asset* character, const rbk_asset* library) {
    return lay_out_binding(*character, *library).size;
}

rbk_status rbk_binding_create(const rbk_asset* character, const rbk_asset* library, void* memory, size_t size,
                              rbk_binding** binding, rbk_binding_info* info) {
    if (const rbk_status status = check_memory(memory, size, rbk_binding_size(character, library))) return status;
    if (info && info->size < sizeof(info->size)) return RBK_ERROR_ARGUMENT;
    rbk_binding& made = *static_cast<rbk_binding*>(memory) = lay_out_binding(*character, *library);
    rbk_binding_info found{};
    const bool bound = Binder(made).bind(found);
    if (info) copy_sized(found, info);
    if (!bound) return RBK_ERROR_SKELETON;
    *binding = &made;
    return RBK_OK;
}

uint32_t rbk_binding_partner(const rbk_binding* binding, rbk_kind kind, uint32_t index) {
    if ((kind != RBK_JOINT && kind != RBK_MORPH) || index >= rbk_count(&binding->library, kind)) return RBK_NONE;
    return shelf<uint32_t>(binding, kind == RBK_JOINT ? binding->joints : binding->morphs)[index];
}

rbk_status rbk_binding_clip(const rbk_binding* binding, uint32_t index, rbk_clip* clip) {
    if (const rbk_status status = rbk_clip_get(&binding->library, index, clip)) return status;
    bind_handle(binding, clip->private_);
    return RBK_OK;
}

rbk_status rbk_binding_tree(const rbk_binding* binding, uint32_t index, rbk_tree* tree) {
    if (const rbk_status status = rbk_tree_get(&binding->library, index, tree)) return status;
    bind_handle(binding, tree->private_);
    return RBK_OK;
}

const float* rbk_binding_mask(const rbk_binding* binding, uint32_t mask) {
    if (!rbk_mask_weights(&binding->library, mask)) return nullptr;
    return shelf<float>(binding, binding->masks) + size_t{mask} * joint_count(binding->character.private_);
}
