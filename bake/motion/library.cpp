#include "bake/motion/library.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/play.h"
#include "formats/base/text.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// The hips keep the library's height, so the feet of a body that differs by more than this visibly float or sink.
constexpr double kOtherSizeRatio = 1.1;
// The cosine of 45 degrees: a bone that leaves its parent further off than this lies along another axis.
constexpr double kSameAxisCosine = 0.7071;

std::string binding_cure(const BakedFile& character) {
    return fmt::format("bake the clips with the source of '{}' as the first input, and --no-meshes", character.name);
}

std::string why_refused(const BakedFile& character, const BakedFile& library, uint32_t joint) {
    if (joint == RBK_NONE) {
        return fmt::format("'{}' has none of the joints that '{}' moves; pair the names with --joint-names, or {}",
                           character.name, library.name, binding_cure(character));
    }
    const char* parent = rbk_name(&character.asset, RBK_JOINT, rbk_joint_parent(&character.asset, joint));
    return fmt::format(
        "joint '{}' hangs from {} in '{}', and from something else in '{}'; export both from one rig, or {}",
        rbk_name(&character.asset, RBK_JOINT, joint), parent ? fmt::format("'{}'", parent) : "nothing", character.name,
        library.name, binding_cure(character));
}

void remark_on_bones(const BakedFile& character, const BakedFile& library, const rbk_binding* binding,
                     Diagnostics& diagnostics) {
    std::vector<double> ratios;
    std::vector<std::string> askew;
    for (uint32_t source = 0; source < rbk_count(&library.asset, RBK_JOINT); ++source) {
        const uint32_t joint = rbk_binding_partner(binding, RBK_JOINT, source);
        if (joint == RBK_NONE || rbk_joint_parent(&character.asset, joint) == RBK_NONE) continue;
        const Vec3 ours = to_vec3(rbk_rest_pose(&character.asset)[joint].translation);
        const Vec3 theirs = to_vec3(rbk_rest_pose(&library.asset)[source].translation);
        if (!(length(ours) > 1e-6 && length(theirs) > 1e-6 && is_finite(ours) && is_finite(theirs))) continue;
        ratios.push_back(length(theirs) / length(ours));
        if (dot(normalised(ours), normalised(theirs)) < kSameAxisCosine)
            askew.emplace_back(rbk_name(&library.asset, RBK_JOINT, source));
    }
    if (ratios.empty()) return;
    std::ranges::sort(ratios);
    if (const double ratio = ratios[ratios.size() / 2]; std::max(ratio, 1 / ratio) > kOtherSizeRatio) {
        diagnostics.warn(codes::kPoorBinding, {library.name},
                         fmt::format("its bones are {:.3g} times as long as those of '{}', whose feet will float or "
                                     "sink; check its --scale, or {}",
                                     ratio, character.name, binding_cure(character)));
    }
    // A few differ on any rig that was saved in another pose: the hips, and the targets of its controls.
    if (askew.size() > std::max<size_t>(1, ratios.size() / 4)) {
        diagnostics.warn(codes::kPoorBinding, {library.name},
                         fmt::format("{} lie along other axes than in '{}', so its clips will twist the skin; {}",
                                     quoted_list(askew), character.name, binding_cure(character)));
    }
}

void remark_on_skipped(const BakedFile& character, const BakedFile& library, const rbk_binding* binding, uint32_t count,
                       Diagnostics& diagnostics) {
    std::vector<std::string> lacking;
    for (const rbk_kind kind : {RBK_JOINT, RBK_MORPH}) {
        for (uint32_t i = 0; const char* name = rbk_name(&library.asset, kind, i); ++i) {
            if (rbk_binding_partner(binding, kind, i) == RBK_NONE) lacking.emplace_back(name);
        }
    }
    diagnostics.note(codes::kTracksSkipped, {library.name},
                     fmt::format("skipped {}, among what '{}' lacks: {}", counted(count, "track"), character.name,
                                 quoted_list(lacking)));
}

}  // namespace

LibraryBinding::LibraryBinding(const BakedFile& character, const BakedFile& library)
    : memory_(rbk_binding_size(&character.asset, &library.asset)) {
    if (rbk_binding_create(&character.asset, &library.asset, memory_.data(), memory_.size(), &binding_, &info)) {
        refusal = why_refused(character, library, info.refused_joint);
        return;
    }
    if (info.skipped_tracks > 0) remark_on_skipped(character, library, binding_, info.skipped_tracks, remarks);
    remark_on_bones(character, library, binding_, remarks);
}

void check_libraries(const BakedFile& character, std::span<const BakedFile> libraries, Diagnostics& diagnostics) {
    for (const BakedFile& library : libraries) {
        const LibraryBinding binding(character, library);
        if (!binding.get()) diagnostics.error(codes::kCannotBind, {library.name}, binding.refusal);
        diagnostics.merge(binding.remarks);
    }
}

}  // namespace rigbake
