#include "formats/fbx/node_tracks.h"

#include <algorithm>

#include "formats/base/codes/fbx.h"
#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/fbx/between.h"
#include "formats/scene/edit.h"

namespace rigbake::fbx {

// Keys are floats and rest values are doubles, so equal values differ by a float's rounding.
constexpr double kFloatRounding = 1e-7;
// Scales that exporters mean to be equal differ by a few roundings of a float.
constexpr double kSameScale = 1e-6;

// One node through one take.
class NodeMotion {
public:
    NodeMotion(const RigNode& node, Take& take) : node_(&node) {
        for (size_t part = 0; part < kPartCount; ++part) {
            const Quantity quantity = part == kLocalRotation  ? Quantity::kRotation
                                      : part == kLocalScaling ? Quantity::kScale
                                                              : Quantity::kPlain;
            Animated property = take.property(*node.object, kPartNames[part], node.parts[part], quantity, node.order);
            if (property.layers.empty()) continue;
            property.add_varying_curves(curves_);
            if (part == kLocalRotation || part == kPreRotation || part == kPostRotation)
                property.add_varying_curves(angles_);
            cost_ = std::max<uint64_t>(cost_, property.layers.size());
            animated_.emplace_back(part, std::move(property));
        }
    }

    const std::vector<const Curve*>& curves() const { return curves_; }
    const std::vector<const Curve*>& angles() const { return angles_; }
    uint64_t cost() const { return cost_; }

    Transform at(const Sample& sample) const {
        Parts parts = node_->parts;
        for (const auto& [part, property] : animated_) parts[part] = property.value(sample.time, sample.edge);
        return own_transform(*node_, parts);
    }

private:
    const RigNode* node_;
    std::vector<std::pair<size_t, Animated>> animated_;
    std::vector<const Curve*> curves_, angles_;
    uint64_t cost_ = 1;
};

// A node's translation, rotation and scale tracks.
struct NodeTracks {
    explicit NodeTracks(uint32_t node)
        : tracks{{{node, Property::kTranslation}, {node, Property::kRotation}, {node, Property::kScale}}} {}

    void reserve(size_t keys) {
        for (Track& track : tracks) {
            track.times.reserve(keys);
            track.values.reserve(keys * component_count(track.property));
        }
    }

    void add(double seconds, const Transform& local) {
        // Neighbouring keys stay in one hemisphere.
        last = {local.translation, dot(local.rotation, last.rotation) < 0 ? -local.rotation : local.rotation,
                local.scale};
        for (Track& track : tracks) append_key(track, seconds, last);
    }

    std::array<Track, 3> tracks;
    Transform last;
};

namespace {

bool same_key(const double* a, const double* b, Property property, double tolerance) {
    const size_t width = component_count(property);
    double size = 0, agreement = 0;
    for (size_t i = 0; i < width; ++i) {
        size = std::max(size, std::abs(b[i]));
        agreement += a[i] * b[i];
    }
    const double sign = property == Property::kRotation && agreement < 0 ? -1 : 1;
    for (size_t i = 0; i < width; ++i) {
        if (!(std::abs(a[i] * sign - b[i]) <= tolerance * size)) return false;
    }
    return true;
}

// What a node's scale is like throughout a take.
struct ScaleTraits {
    bool unit = true;  // Its own scale is 1.
    bool even = true;  // Its own scale, times the inherited one, is the same on every axis.
    bool inherits_even = true;
};

ScaleTraits scale_traits(const Track& scale, Inherit inherit, const ScaleTraits& parent) {
    ScaleTraits traits;
    traits.inherits_even =
        inherit == Inherit::kWhole || (inherit == Inherit::kScalePerAxis ? parent.even : parent.inherits_even);
    traits.even = traits.inherits_even;
    for (size_t i = 0; i < scale.values.size(); ++i) {
        const double x = scale.values[i - i % 3];
        traits.unit = traits.unit && std::abs(scale.values[i] - 1) <= kSameScale;
        traits.even = traits.even && std::abs(scale.values[i] - x) <= kSameScale * std::abs(x);
    }
    return traits;
}

}  // namespace

// One take.
class TakeSampler {
public:
    // Finding shear only marks the nodes that have it, and those whose scale collapses.
    enum class Aim : uint8_t { kSample, kFindShear };

    TakeSampler(NodeSampler& file, Take& take, const Timeline& timeline, Aim aim = Aim::kSample)
        : file_(file), nodes_(file.rig_.nodes), timeline_(timeline), budget_(file.document_.budget()), aim_(aim) {
        motions_.reserve(nodes_.size());
        for (const RigNode& node : nodes_) motions_.emplace_back(node, take);
        for (uint32_t node = 0; node < file.scene_.nodes.size(); ++node) result_.emplace_back(node);
    }

    // `clip` is `kNone` for the rest pose.
    std::vector<NodeTracks> sample(uint32_t clip) {
        std::vector<ScaleTraits> traits(nodes_.size());
        coupled_.assign(nodes_.size(), false);
        for (uint32_t i = 0; i < nodes_.size(); ++i) {
            const RigNode& node = nodes_[i];
            const ScaleTraits parent = node.parent == kNone ? ScaleTraits{} : traits[node.parent];
            // Below an even scale that it inherits in full, a node's own transform is its local one.
            const bool plain = node.inherit == Inherit::kWhole ||
                               (parent.even && (node.inherit == Inherit::kScalePerAxis || parent.unit));
            coupled_[i] = !plain || file_.helper_of_[i] != kNone || (node.parent != kNone && coupled_[node.parent]);
            if (!coupled_[i]) traits[i] = sample_alone(i, parent);
        }
        sample_coupled(clip);
        return std::move(result_);
    }

private:
    ScaleTraits sample_alone(uint32_t node, const ScaleTraits& parent) {
        const NodeMotion& motion = motions_[node];
        const std::vector<Sample> samples = timeline_.samples(motion.curves(), motion.cost(), budget_);
        result_[node].reserve(samples.size());
        for (const Sample& sample : samples) result_[node].add(sample.seconds, motion.at(sample));
        const ScaleTraits traits = scale_traits(result_[node].tracks[2], nodes_[node].inherit, parent);
        Transform local;
        follow({&node, 1}, {&node, 1}, samples, motion.cost(), [&](const Sample& sample) {
            local = motion.at(sample);
            return std::span<const Transform>(&local, 1);
        });
        return traits;
    }

    // Nodes whose local transforms depend on their ancestors are sampled together, from the root down.
    void sample_coupled(uint32_t clip) {
        std::vector<bool> needed = coupled_;
        needed.resize(result_.size());
        std::vector<const Curve*> curves;
        uint64_t cost = 0;
        for (auto i = static_cast<uint32_t>(nodes_.size()); i-- > 0;) {
            if (!needed[i]) continue;
            if (nodes_[i].parent != kNone) needed[nodes_[i].parent] = true;
            chain_.push_back(i);
            if (coupled_[i]) outputs_.push_back(i);
            const uint32_t helper = file_.helper_of_[i];
            if (helper != kNone && !needed[helper]) needed[helper] = true, outputs_.push_back(helper);
            curves.insert(curves.end(), motions_[i].curves().begin(), motions_[i].curves().end());
            cost += motions_[i].cost();
        }
        if (chain_.empty()) return;
        std::reverse(chain_.begin(), chain_.end());
        exact_.resize(nodes_.size()), kept_.resize(nodes_.size()), locals_.resize(result_.size());
        const std::vector<Sample> samples = timeline_.samples(curves, cost, budget_);
        for (const uint32_t i : outputs_) result_[i].reserve(samples.size());
        std::vector<Vec3> first_scales(nodes_.size());
        for (const Sample& sample : samples) {
            const std::span<const Transform> locals = place_chain(sample);
            for (size_t slot = 0; slot < outputs_.size(); ++slot)
                result_[outputs_[slot]].add(sample.seconds, locals[slot]);
            for (const uint32_t i : chain_) {
                if (&sample == samples.data()) first_scales[i] = exact_[i].scale;
                if (aim_ == Aim::kFindShear) {
                    judge(i, first_scales[i]);
                } else if (coupled_[i]) {
                    file_.gauge_.measure(i, exact_[i].world(), kept_[i], clip, sample.seconds);
                }
            }
        }
        follow(chain_, outputs_, samples, cost, [&](const Sample& sample) { return place_chain(sample); });
    }

    // The local transform of each of `outputs_`.
    std::span<const Transform> place_chain(const Sample& sample) {
        for (const uint32_t i : chain_) {
            const RigNode& node = nodes_[i];
            const bool is_root = node.parent == kNone;
            const Transform own = motions_[i].at(sample);
            exact_[i] = place(is_root ? Placement{} : exact_[node.parent], node.inherit, own);
            Affine above = is_root                   ? Affine{}
                           : aim_ == Aim::kFindShear ? exact_[node.parent].world()
                                                     : kept_[node.parent];
            if (const uint32_t helper = file_.helper_of_[i]; helper != kNone) {
                above = above * to_affine(locals_[helper] = evening_transform(exact_[node.parent].scale));
            }
            locals_[i] = coupled_[i] ? nearest_local(above, exact_[i].world(), own) : own;
            kept_[i] = above * to_affine(locals_[i]);
        }
        placed_.clear();
        for (const uint32_t i : outputs_) placed_.push_back(locals_[i]);
        return placed_;
    }

    void judge(uint32_t node, Vec3 first_scale) {
        // A helper magnifies its parent's errors by the ratio of the scales.
        constexpr double kFlattest = 1e-3;
        const Vec3 scale = exact_[node].scale;
        for (size_t axis = 0; axis < 3; ++axis) {
            const double size = first_scale[axis] < 0 ? -scale[axis] : scale[axis];
            if (!(size > kFlattest * length(scale))) file_.collapses_[node] = true;
        }
        if (nodes_[node].inherit != Inherit::kWhole && file_.gauge_.matters(node, exact_[node].world(), kept_[node])) {
            file_.sheared_[node] = true;
        }
    }

    // The tracks of `outputs` come from the curves of `inputs`.
    void follow(std::span<const uint32_t> inputs, std::span<const uint32_t> outputs, std::span<const Sample> samples,
                uint64_t cost, decltype(FollowJob::evaluate) evaluate) {
        if (samples.size() < 2 || aim_ == Aim::kFindShear) return;
        TurnSurvey turn{false, std::vector<bool>(samples.size() - 1)};
        std::vector<uint32_t> turning;
        bool sparse = false;
        for (const uint32_t node : inputs) {
            survey_turn(motions_[node].angles(), samples, file_.clock_, turn);
            if (turn.follows_angles) turning.push_back(node);
            const auto sampled = [&](const Curve* curve) { return is_sampled(*curve, file_.clock_); };
            sparse = sparse || turn.follows_angles || !std::ranges::all_of(motions_[node].curves(), sampled);
        }
        FollowJob job{samples, turn.flips, {}, std::move(evaluate), file_.scene_.metres_per_unit.value_or(1), cost};
        for (size_t slot = 0; sparse && slot < outputs.size(); ++slot) {
            for (Track& track : result_[outputs[slot]].tracks) {
                if (track.property != Property::kRotation || std::ranges::binary_search(turning, outputs[slot])) {
                    job.tracks.push_back({&track, slot});
                }
            }
        }
        if (!follow_curves(job, file_.between_)) file_.stayed_straight_ = true;
    }

    NodeSampler& file_;
    const std::vector<RigNode>& nodes_;
    const Timeline& timeline_;
    Budget& budget_;
    Aim aim_;
    std::vector<NodeMotion> motions_;
    std::vector<NodeTracks> result_;
    std::vector<bool> coupled_;
    std::vector<uint32_t> chain_;    // The coupled nodes and their ancestors, parents first.
    std::vector<uint32_t> outputs_;  // The coupled nodes and the helpers.
    std::vector<Placement> exact_;
    std::vector<Affine> kept_;
    std::vector<Transform> locals_, placed_;
};

void add_track(Clip& clip, Track track, const std::array<double, 4>& rest) {
    if (track.interpolation == Interpolation::kCubic) return clip.tracks.push_back(std::move(track));
    constexpr double kDoubleRounding = 1e-12;
    const size_t width = component_count(track.property);
    double* values = track.values.data();
    bool at_rest = true, constant = true;
    size_t kept = 0;
    for (size_t key = 0; key < track.times.size(); ++key) {
        const double* value = values + key * width;
        at_rest = at_rest && same_key(value, rest.data(), track.property, kFloatRounding);
        constant = constant && same_key(value, values, track.property, kDoubleRounding);
        // Another of the node's properties jumped here.
        if (kept > 0 && track.times[kept - 1] == track.times[key] &&
            same_key(value, values + (kept - 1) * width, track.property, kDoubleRounding)) {
            continue;
        }
        track.times[kept] = track.times[key];
        std::memmove(values + kept++ * width, value, width * sizeof(double));
    }
    if (at_rest) return;
    track.times.resize(constant ? 1 : kept);
    track.values.resize(track.times.size() * width);
    track.times.shrink_to_fit();
    track.values.shrink_to_fit();
    clip.tracks.push_back(std::move(track));
}

NodeSampler::NodeSampler(const Document& document, const Rig& rig, const Clock& clock, Scene& scene)
    : document_(document),
      rig_(rig),
      clock_(clock),
      scene_(scene),
      gauge_(scene),
      between_(2 * document.budget().samples.limit(), "", ""),
      sheared_(rig.nodes.size()),
      collapses_(rig.nodes.size()),
      helper_of_(rig.nodes.size(), kNone) {}

uint64_t NodeSampler::least_samples(Take& take, const Timeline& timeline) const {
    uint64_t samples = 0;
    for (const RigNode& node : rig_.nodes) {
        const NodeMotion motion(node, take);
        samples += motion.curves().empty() ? 1 : timeline.frame_count() * motion.cost();
        document_.budget().samples.require(samples);
    }
    return samples;
}

// Whether any node's own scale is uneven at any time.
bool NodeSampler::stretches(Take& take, const Timeline& timeline) const {
    for (const RigNode& node : rig_.nodes) {
        const Animated scale =
            take.property(*node.object, kPartNames[kLocalScaling], node.parts[kLocalScaling], Quantity::kScale);
        std::vector<const Curve*> curves;
        scale.add_varying_curves(curves);
        for (const Sample& sample : timeline.samples(curves, scale.layers.size(), document_.budget())) {
            const Vec3 value = scale.value(sample.time, sample.edge);
            if (distance(value, Vec3{1, 1, 1} * value.x) > kSameScale * length(value)) return true;
        }
    }
    return false;
}

void NodeSampler::add_helpers() {
    std::vector<uint32_t> below(rig_.nodes.size(), kNone);
    for (uint32_t node = 0; node < rig_.nodes.size() && scene_.nodes.size() < limits::kNodes; ++node) {
        const uint32_t parent = rig_.nodes[node].parent;
        if (!sheared_[node] || collapses_[parent]) continue;
        if (below[parent] == kNone) {
            below[parent] = static_cast<uint32_t>(scene_.nodes.size());
            scene_.nodes.push_back(
                {.name = scene_.nodes[parent].name + "_unstretched", .parent = parent, .is_helper = true});
            document_.note(codes::kSheared, label("joint", scene_.nodes.back().name),
                           "was added to take an uneven scale off the joints below, which do not inherit it");
        }
        scene_.nodes[node].parent = helper_of_[node] = below[parent];
    }
}

void NodeSampler::settle_rest(std::span<const Object* const> stacks) {
    Take still(document_);
    const Timeline instant(0, 0, clock_, "");
    if (std::ranges::any_of(rig_.nodes, [](const RigNode& node) { return node.inherit != Inherit::kWhole; })) {
        // This pass costs no more than the one that follows, which is the one that the limits are for.
        const Budget before = document_.budget();
        const auto search = [&](Take& take, const Timeline& timeline) {
            if (stretches(take, timeline))
                TakeSampler(*this, take, timeline, TakeSampler::Aim::kFindShear).sample(kNone);
        };
        search(still, instant);
        for (const Object* stack : stacks) {
            Take take(document_, *stack, clock_.second);
            search(take, Timeline(take.start(), take.stop(), clock_, label("clip", stack->name)));
        }
        document_.budget() = before;
        add_helpers();
    }
    const std::vector<NodeTracks> rest = TakeSampler(*this, still, instant).sample(kNone);
    for (size_t node = 0; node < rest.size(); ++node) scene_.nodes[node].rest = rest[node].last;
}

void NodeSampler::add_tracks(Take& take, const Timeline& timeline, Clip& clip) {
    std::vector<NodeTracks> sampled =
        TakeSampler(*this, take, timeline).sample(static_cast<uint32_t>(scene_.clips.size()));
    for (size_t node = 0; node < sampled.size(); ++node) {
        const auto [t, r, s] = scene_.nodes[node].rest;
        std::array<Track, 3>& tracks = sampled[node].tracks;
        add_track(clip, std::move(tracks[0]), {t.x, t.y, t.z});
        add_track(clip, std::move(tracks[1]), {r.x, r.y, r.z, r.w});
        add_track(clip, std::move(tracks[2]), {s.x, s.y, s.z});
    }
}

void NodeSampler::report() const {
    gauge_.report(document_, scene_);
    if (!stayed_straight_) return;
    document_.warn(codes::kOverLimit, "",
                   "the takes are too long for every curve to be followed between frames, so some frames are joined by "
                   "straight lines; split the file, or bake the animation on export");
}

}  // namespace rigbake::fbx
