#include "formats/fbx/take.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/fbx.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/base/trig.h"

namespace rigbake::fbx {
namespace {

constexpr std::string_view kAxisProperties[3] = {"d|X", "d|Y", "d|Z"};
// A binding is a search and an allocation.
constexpr uint64_t kStepsPerBinding = 16;

// A power that keeps the sign, so that a mirrored scale can be weighted. `exponent` is from 0 to 1.
Vec3 weighted_scale(Vec3 scale, double exponent) {
    if (exponent <= 0) return {1, 1, 1};
    if (exponent >= 1 || !is_finite(scale)) return scale;
    for (size_t i = 0; i < 3; ++i) scale[i] = std::copysign(trig::pow(std::abs(scale[i]), exponent), scale[i]);
    return scale;
}

Vec3 over_layer(const Animated& property, const Layer& layer, double weight, Vec3 below, Vec3 value) {
    const bool adds = layer.mode == Layer::Mode::kAdd;
    if (property.quantity == Quantity::kScale && layer.multiplies_scale) {
        return scaled(weighted_scale(below, adds ? 1 : 1 - weight), weighted_scale(value, weight));
    }
    if (property.quantity == Quantity::kRotation && layer.rotates_whole && is_finite(below) && is_finite(value)) {
        const Quat a = from_euler(below, property.order), b = from_euler(value, property.order);
        return to_euler(adds ? a * slerp({}, b, weight) : slerp(a, b, weight), property.order);
    }
    return adds ? below + value * weight : lerp(below, value, weight);
}

}  // namespace

Vec3 Channel::value(Ticks time, Edge edge) const {
    Vec3 result = fixed;
    for (size_t axis = 0; axis < 3; ++axis) {
        if (curves[axis]) result[axis] = curves[axis]->value(time, edge);
    }
    return result;
}

Vec3 Animated::value(Ticks time, Edge edge) const {
    Vec3 result = base;
    for (const auto& [layer, channel] : layers) {
        if (layer.mode == Layer::Mode::kReplace) {
            result = channel.value(time, edge);
        } else if (const double weight = std::min(layer.weight.value(time, edge).x / 100, 1.0); weight > 0) {
            result = over_layer(*this, layer, weight, result, channel.value(time, edge));
        }
    }
    return result;
}

void Animated::add_varying_curves(std::vector<const Curve*>& curves) const {
    for (const auto& [layer, channel] : layers) {
        const Curve* weight = layer.mode == Layer::Mode::kReplace ? nullptr : layer.weight.curves[0];
        for (const Curve* curve : {channel.curves[0], channel.curves[1], channel.curves[2], weight}) {
            if (curve && curve->varies()) curves.push_back(curve);
        }
    }
}

Clock read_clock(const Document& document) {
    constexpr Ticks kOldSecond = 46'186'158'000, kNewSecond = 141'120'000;
    constexpr int64_t kCustomMode = 14, kOldTimeCodes = 127;
    constexpr double kNtsc = 1000.0 / 1001;
    constexpr double kRates[] = {30, 120, 100,  60,         50, 48, 30, 30,         30 * kNtsc, 30 * kNtsc,
                                 25, 24,  1000, 24 * kNtsc, 0,  96, 72, 60 * kNtsc, 120 * kNtsc};
    const Record header = document.root()["FBXHeaderExtension"];
    const bool new_ticks = header["FBXHeaderVersion"].integer() >= 1004 &&
                           header["OtherFlags"]["TCDefinition"].integer(0, kOldTimeCodes) != kOldTimeCodes;
    const int64_t mode = document.settings().integer("TimeMode");
    double rate = mode == kCustomMode                      ? document.settings().real("CustomFrameRate")
                  : mode >= 0 && mode < std::ssize(kRates) ? kRates[mode]
                                                           : 0;
    if (!(rate >= 0.01 && rate <= 100'000)) {
        rate = kRates[0];
        document.warn(codes::kMalformed, "GlobalSettings",
                      "the frame rate is not usable, so 30 a second is assumed; set one and export again");
    }
    return {new_ticks ? kNewSecond : kOldSecond, rate};
}

Take::Take(const Document& document, const Object& stack, Ticks second)
    : document_(document), name_(stack.name), second_(second) {
    const std::vector<const Object*> layers = document.children(stack, "AnimationLayer");
    for (size_t i = 0; i < layers.size(); ++i) {
        if (layers[i]->properties.integer("Mute") == 0) add_layer(*layers[i], i == 0);
    }
    read_range(stack) ? replace_stale_range() : use_range_of_keys();
}

void Take::add_layer(const Object& object, bool is_base) {
    const Properties& properties = object.properties;
    const int64_t mode = properties.integer("BlendMode");
    document_.budget().steps.spend(kStepsPerBinding + object.sources.size());
    Layer layer;
    layer.mode = is_base || (mode != 0 && mode != 2) ? Layer::Mode::kReplace : static_cast<Layer::Mode>(mode);
    layer.rotates_whole = properties.integer("RotationAccumulationMode") == 0;
    layer.multiplies_scale = properties.integer("ScaleAccumulationMode", 1) == 0;
    layer.weight.fixed.x = properties.real("Weight", 100);
    for (const Link& link : object.sources) {
        if (link.object->kind != "AnimationCurveNode") continue;
        if (link.property == "Weight") {
            layer.weight = read_channel(*link.object, object, link.property, layer.weight.fixed);
        }
        if (!link.property.empty()) continue;
        document_.budget().steps.spend(kStepsPerBinding * link.object->targets.size());
        for (const Link& target : link.object->targets) {
            if (target.property.empty() || target.object->kind == "AnimationLayer") continue;
            auto& nodes = bindings_[{target.object->index, target.property}].nodes;
            if (nodes.empty() || nodes.back().first != layers_.size()) nodes.emplace_back(layers_.size(), link.object);
        }
    }
    if (!is_sane(layer.weight.fixed.x)) {
        fail(codes::kNotFinite, label("layer", object.name), "its weight is not a usable number; reset it");
    }
    layers_.push_back(layer);
}

Channel Take::read_channel(const Object& curve_node, const Object& owner, std::string_view name, Vec3 base) {
    const auto place = [&] {
        return fmt::format("{}, {}, {}", label("clip", name_),
                           label(owner.kind == "Model" ? "joint" : "object", owner.name), document_.plain(name));
    };
    Channel channel{{}, base};
    channel.fixed.x = curve_node.properties.real("d|" + document_.plain(name), base.x);
    for (size_t axis = 0; axis < 3; ++axis) {
        channel.fixed[axis] = curve_node.properties.real(kAxisProperties[axis], channel.fixed[axis]);
    }
    document_.budget().steps.spend(curve_node.sources.size());
    for (const Link& link : curve_node.sources) {
        if (link.object->kind != "AnimationCurve") continue;
        const size_t axis = link.property == kAxisProperties[1] ? 1 : link.property == kAxisProperties[2] ? 2 : 0;
        const Curve& curve =
            curves_.try_emplace(link.object->index, link.object->record, second_, place()).first->second;
        if (curve.empty()) continue;
        channel.curves[axis] = &curve;
        channel.fixed[axis] = 0;
    }
    if (!is_sane(channel.fixed)) fail(codes::kNotFinite, place(), "the value is not a usable number; reset it");
    return channel;
}

Animated Take::property(const Object& owner, std::string_view name, Vec3 base, Quantity quantity, RotationOrder order) {
    Animated animated{base, quantity, order};
    const auto found = bindings_.find({owner.index, name});
    if (found == bindings_.end()) return animated;
    found->second.read = true;
    for (const auto& [layer, curve_node] : found->second.nodes) {
        document_.budget().samples.spend(1);
        animated.layers.emplace_back(layers_[layer], read_channel(*curve_node, owner, name, base));
    }
    return animated;
}

bool Take::animates(const Object& owner, std::string_view name) const {
    return bindings_.contains({owner.index, name});
}

void Take::pass_over(const Object& owner, std::string_view name) {
    if (const auto found = bindings_.find({owner.index, name}); found != bindings_.end()) found->second.read = true;
}

std::vector<std::pair<const Object*, std::string_view>> Take::unread_bindings() const {
    std::vector<std::pair<const Object*, std::string_view>> unread;
    for (const auto& [key, binding] : bindings_) {
        if (!binding.read) unread.emplace_back(&document_.objects()[key.first], key.second);
    }
    return unread;
}

std::vector<std::string> Take::unread_properties() {
    std::set<std::string> names;
    for (const auto& [key, binding] : bindings_) {
        if (binding.read) continue;
        // Only the values are looked at, so that a fault in a curve that is left out cannot fail the file.
        for (const auto& [layer, curve_node] : binding.nodes) {
            document_.budget().steps.spend(curve_node->sources.size());
            for (const Link& link : curve_node->sources) {
                const std::vector<double> values = link.object->record["KeyValueFloat"].reals();
                if (std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) != values.end()) {
                    names.insert(document_.plain(key.second));
                }
            }
        }
    }
    return {names.begin(), names.end()};
}

// Exporters that leave out the stack's range state it elsewhere, or not at all.
bool Take::read_range(const Object& stack) {
    const auto settle = [&](Ticks start, Ticks stop) {
        start_ = std::clamp(start, -kMaxTicks, kMaxTicks);
        stop_ = std::clamp(stop, -kMaxTicks, kMaxTicks);
        return stop_ > start_ || (stop_ == start_ && start_ != 0);
    };
    const Properties& properties = stack.properties;
    if (settle(properties.integer("LocalStart"), properties.integer("LocalStop"))) return true;
    if (settle(properties.integer("ReferenceStart"), properties.integer("ReferenceStop"))) return true;
    for (const Record& take : document_.root()["Takes"].children()) {
        if (take.name() != "Take" || document_.plain(take.text()) != name_) continue;
        if (settle(take["LocalTime"].integer(0), take["LocalTime"].integer(1))) return true;
    }
    return false;
}

// A range in which no joint or blend shape has keys is that of some earlier state of the timeline.
void Take::replace_stale_range() {
    Ticks first = kMaxTicks, last = -kMaxTicks;
    for (const auto& [key, binding] : bindings_) {
        if (!key.second.starts_with("Lcl ") && key.second != "DeformPercent") continue;
        for (const auto& [layer, curve_node] : binding.nodes) {
            for (const Curve* curve :
                 read_channel(*curve_node, document_.objects()[key.first], key.second, {}).curves) {
                if (!curve || !curve->varies()) continue;
                const bool is_pose = start_ == stop_ && curve->first_time() <= start_ && start_ <= curve->last_time();
                if (is_pose || curve->extrapolates() || (curve->first_time() < stop_ && curve->last_time() > start_))
                    return;
                first = std::min(first, curve->first_time());
                last = std::max(last, curve->last_time());
            }
        }
    }
    range_was_stale_ = first < last;
    if (range_was_stale_) start_ = first, stop_ = last;
}

bool Take::has_curves() const {
    for (const auto& [key, binding] : bindings_) {
        for (const auto& [layer, curve_node] : binding.nodes) {
            if (!curve_node->sources.empty()) return true;
        }
    }
    return false;
}

void Take::report_range() const {
    const auto seconds = [&](Ticks time) { return static_cast<double>(time) / static_cast<double>(second_); };
    Ticks first = start_, last = stop_;
    for (const auto& [index, curve] : curves_) {
        if (curve.varies()) first = std::min(first, curve.first_time()), last = std::max(last, curve.last_time());
    }
    // Exporters often bake a frame or two more than they were asked for.
    constexpr double kUnremarkableSeconds = 0.1;
    if (range_was_stale_) {
        document_.warn(
            codes::kTakeRange, label("clip", name_),
            fmt::format("its stored range holds none of its keys, so it spans them, from {:.3f} s to {:.3f} s; "
                        "set the take's range",
                        seconds(start_), seconds(stop_)));
    } else if (seconds(std::max(start_ - first, last - stop_)) > kUnremarkableSeconds) {
        document_.note(
            codes::kTakeRange, label("clip", name_),
            fmt::format("has keys from {:.3f} s to {:.3f} s, and those outside its range of {:.3f} s to {:.3f} s "
                        "are left out",
                        seconds(first), seconds(last), seconds(start_), seconds(stop_)));
    }
}

void Take::use_range_of_keys() {
    start_ = kMaxTicks;
    stop_ = -kMaxTicks;
    for (const auto& [key, binding] : bindings_) {
        for (const auto& [layer, curve_node] : binding.nodes) {
            for (const Curve* curve :
                 read_channel(*curve_node, document_.objects()[key.first], key.second, {}).curves) {
                if (!curve) continue;
                start_ = std::min(start_, curve->first_time());
                stop_ = std::max(stop_, curve->last_time());
            }
        }
    }
    if (stop_ < start_) start_ = stop_ = 0;
}

}  // namespace rigbake::fbx
