#include "bake/crowd/stages.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <utility>

#include "bake/crowd/half.h"
#include "bake/crowd/player.h"
#include "bake/mesh/poses.h"
#include "formats/base/codes/crowd.h"
#include "formats/base/codes/input.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

using rbk::layout::CrowdClipRecord;
using rbk::layout::kMaxCrowdSide;
using rbk::layout::kTexelsInMatrix;

// The largest texture that every GPU with OpenGL ES 3.0 takes.
constexpr double kPortableCrowdSide = 2048;
// A duration that is this share of a frame too long, as rounded times are, gets no frame more.
constexpr double kCrowdFrameSlack = 0.01;
// The error is measured this often from one frame to the next, and then ever closer around the worst of those times.
constexpr uint32_t kCrowdProbesInStep = 4, kCrowdRefinements = 6;

double crowd_clip_duration(const rbk_asset& playable, uint32_t index) {
    rbk_clip clip;
    rbk_clip_get(&playable, index, &clip);
    return rbk_clip_duration(&clip);
}

// Sets the size and each clip's frames. A row holds whole frames, and as few as keep the texture portable or square.
bool lay_out_crowd(const rbk_asset& playable, double rate, BakedCrowd& crowd) {
    std::vector<double> counts(rbk_count(&playable, RBK_CLIP), 1);
    for (uint32_t clip = 0; clip < counts.size(); ++clip) {
        const double duration = crowd_clip_duration(playable, clip);
        if (duration > 0) counts[clip] += std::max(1.0, std::ceil(duration * rate - kCrowdFrameSlack));
    }
    const double frames = std::accumulate(counts.begin(), counts.end(), 0.0);
    const double frame_width = static_cast<double>(kTexelsInMatrix) * crowd.column_count;
    const double squarest = std::ceil(std::sqrt(frames / frame_width)), most = std::floor(kMaxCrowdSide / frame_width);
    const double in_row = std::min({std::ceil(frames / kPortableCrowdSide), squarest, most});
    if (frames > std::min<double>(in_row * kMaxCrowdSide, rbk::layout::kMaxCrowdFrames)) return false;
    crowd.width = static_cast<uint32_t>(in_row * frame_width);
    crowd.height = static_cast<uint32_t>(std::ceil(frames / in_row));
    uint32_t first_frame = 0;
    for (const double count : counts) {
        crowd.clips.push_back({first_frame, static_cast<uint32_t>(count)});
        first_frame += crowd.clips.back().frame_count;
    }
    return true;
}

// One clip's part of the texture. Rows have no gaps, so its frames lie end to end.
class CrowdClipBake {
public:
    CrowdClipBake(const rbk_asset& playable, const CrowdColumns& columns, uint32_t clip, BakedCrowd& crowd)
        : player_(playable, columns, clip),
          record_(crowd.clips[clip]),
          duration_(crowd_clip_duration(playable, clip)),
          steps_(record_.frame_count - 1),
          component_size_(crowd.texel_size / 4),
          frame_size_(size_t{kTexelsInMatrix} * columns.count * crowd.texel_size),
          texels_(crowd.texels.data() + record_.first_frame * frame_size_),
          shown_(columns.count) {}

    /// False if a number does not fit the floats.
    bool fill() {
        const float largest = is_half() ? kLargestHalf : std::numeric_limits<float>::max();
        uint8_t* out = texels_;
        for (uint32_t frame = 0; frame <= steps_; ++frame) {
            for (const rbk_matrix& matrix : player_.frame(seconds_at(frame))) {
                for (size_t i = 0; i < 12; ++i, out += component_size_) {
                    const float value = matrix.rows[i / 4][i % 4];
                    if (!(std::abs(value) <= largest)) return false;
                    store(value, out);
                }
            }
        }
        return true;
    }

    /// `keys` are the times at which the clip's motion may change direction.
    void measure(std::span<const double> keys) {
        for (size_t i = 0; i <= size_t{steps_} * kCrowdProbesInStep; ++i) {
            const double seconds = seconds_at(static_cast<double>(i) / kCrowdProbesInStep);
            if (i % kCrowdProbesInStep == 0) {
                record_.frame_error = probe(seconds, record_.frame_error);
            } else {
                probe(seconds, record_.worst_error);
            }
        }
        for (const double seconds : keys) probe(seconds, record_.worst_error);
        double reach = seconds_at(1) / kCrowdProbesInStep;
        for (uint32_t i = 0; i < kCrowdRefinements; ++i) {
            const double centre = record_.worst_seconds;
            reach /= 2;
            probe(centre - reach, record_.worst_error);
            probe(centre + reach, record_.worst_error);
        }
    }

    uint32_t morph_in_use(std::span<const double> keys) {
        uint32_t morph = player_.morph_in_use(0);
        for (size_t i = 0; i < keys.size() && morph == RBK_NONE; ++i) morph = player_.morph_in_use(keys[i]);
        return morph;
    }

private:
    bool is_half() const { return component_size_ == sizeof(uint16_t); }
    double seconds_at(double frame) const { return steps_ > 0 ? duration_ * frame / steps_ : 0; }

    void store(float value, uint8_t* out) const {
        if (is_half()) {
            const uint16_t half = to_half(value);
            std::memcpy(out, &half, sizeof(half));
        } else {
            const float full = narrow(value);
            std::memcpy(out, &full, sizeof(full));
        }
    }

    float load(uint32_t frame, size_t component) const {
        const uint8_t* stored = texels_ + frame * frame_size_ + component * component_size_;
        uint16_t half = 0;
        float full = 0;
        std::memcpy(is_half() ? static_cast<void*>(&half) : &full, stored, component_size_);
        return is_half() ? from_half(half) : full;
    }

    void load_frame(uint32_t frame, std::vector<Affine>& matrices) const {
        matrices.resize(shown_.size());
        for (size_t column = 0; column < matrices.size(); ++column) {
            rbk_matrix matrix;
            for (size_t i = 0; i < 12; ++i) matrix.rows[i / 4][i % 4] = load(frame, 12 * column + i);
            matrices[column] = from_runtime(matrix);
        }
    }

    // Mixes two frames as crowd.glsl does, and keeps the worst error. Returns this one, or `least` if that is more.
    float probe(double seconds, float least) {
        seconds = std::clamp(seconds, 0.0, duration_);
        const double frame = steps_ > 0 ? seconds / duration_ * steps_ : 0;
        const uint32_t before = static_cast<uint32_t>(frame), after = std::min(before + 1, steps_);
        if (std::exchange(loaded_, before) != before) load_frame(before, from_), load_frame(after, to_);
        for (size_t i = 0; i < shown_.size(); ++i)
            shown_[i] = add_scaled(from_[i], add_scaled(to_[i], from_[i], -1), frame - before);
        const float error = narrow(player_.error(seconds, shown_, least));
        if (error > record_.worst_error) record_.worst_error = error, record_.worst_seconds = narrow(seconds);
        return error;
    }

    CrowdPlayer player_;
    CrowdClipRecord& record_;
    double duration_;
    uint32_t steps_;
    size_t component_size_, frame_size_;
    uint8_t* texels_;
    std::vector<Affine> shown_, from_, to_;
    uint32_t loaded_ = kNone;  // the frame in `from_`
};

void bake_crowd_clip(const rbk_asset& playable, const Scene& rig, const CrowdColumns& columns, uint32_t index,
                     BakedCrowd& crowd, Diagnostics& diagnostics) {
    const Location where{rig.file, fmt::format("clip '{}'", rig.clips[index].name)};
    CrowdClipBake clip(playable, columns, index, crowd);
    if (!clip.fill()) {
        diagnostics.error(codes::kOverLimit, where,
                          "a joint's move or scale is too large for the crowd texture, where half floats end at "
                          "65504; check the asset's units, or use --crowd full");
        return;
    }
    const std::vector<double> keys = motion_times(rig.clips[index]);
    clip.measure(keys);
    if (const uint32_t morph = clip.morph_in_use(keys); morph != RBK_NONE) {
        diagnostics.warn(codes::kCrowdMorphs, where,
                         fmt::format("a crowd plays it without its morphs, such as '{}'; move that part with a joint, "
                                     "or draw near characters with a palette",
                                     rbk_name(&playable, RBK_MORPH, morph)));
    }
}

}  // namespace

BakedCrowd bake_crowd(const rbk_asset& playable, const Scene& rig, const CrowdSettings& settings,
                      const Context& context, Diagnostics& diagnostics) {
    if (settings.floats == CrowdFloats::kNone) return {};
    const CrowdColumns columns = assign_columns(playable);
    if (columns.count == 0 || rig.clips.empty()) {
        diagnostics.warn(codes::kCrowdEmpty, {rig.file, "crowd"},
                         fmt::format("there are no {} to make a texture from; add some, or leave --crowd out",
                                     columns.count == 0 ? "meshes" : "clips"));
        return {};
    }
    BakedCrowd crowd{.column_count = columns.count, .texel_size = settings.floats == CrowdFloats::kHalf ? 8u : 16u};
    if (!lay_out_crowd(playable, settings.rate, crowd)) {
        diagnostics.error(codes::kOverLimit, {rig.file, "crowd"},
                          fmt::format("with {} matrices a frame the texture would pass {} texels a side; lower "
                                      "--crowd-rate, or bake fewer clips or joints",
                                      columns.count, kMaxCrowdSide));
        return {};
    }
    for (const CrowdPalette& palette : columns.palettes) {
        if (palette.level == 0) crowd.meshes.push_back(static_cast<uint32_t>(crowd.columns.size()));
        for (const uint32_t column : palette.columns) crowd.columns.push_back(static_cast<uint16_t>(column));
    }
    crowd.texels.resize(size_t{crowd.width} * crowd.height * crowd.texel_size);
    context.for_each(crowd.clips.size(), diagnostics, [&](size_t clip, Diagnostics& found) {
        bake_crowd_clip(playable, rig, columns, static_cast<uint32_t>(clip), crowd, found);
    });
    return crowd;
}

}  // namespace rigbake
