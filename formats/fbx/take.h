// A take (an AnimationStack): its range, and its layers of curves over the properties of objects.
#pragma once

#include <array>

#include "formats/base/euler.h"
#include "formats/fbx/curve.h"
#include "formats/fbx/document.h"

namespace rigbake::fbx {

/// Up to three curves over one property; an axis without a curve is fixed.
struct Channel {
    std::array<const Curve*, 3> curves{};
    Vec3 fixed;

    Vec3 value(Ticks time, Edge edge) const;
};

struct Layer {
    enum class Mode : uint8_t { kAdd, kReplace, kBlend };

    Mode mode = Mode::kAdd;
    bool rotates_whole = true;  ///< Rotations combine as quaternions, not angle by angle.
    bool multiplies_scale = false;
    Channel weight;  ///< In percent.
};

/// What a property is, which decides how layers combine on it.
enum class Quantity : uint8_t { kPlain, kRotation, kScale };

/// One property through a take. A single number is the x of its values.
struct Animated {
    Vec3 base;  ///< Its value without animation.
    Quantity quantity = Quantity::kPlain;
    RotationOrder order = RotationOrder::kXyz;
    std::vector<std::pair<Layer, Channel>> layers;  ///< From the bottom up.

    Vec3 value(Ticks time, Edge edge) const;
    /// Appends those of its curves that are not constant.
    void add_varying_curves(std::vector<const Curve*>& curves) const;
};

/// The file's units of time.
struct Clock {
    Ticks second = 0;
    double frame_rate = 0;
};

Clock read_clock(const Document& document);

class Take {
public:
    /// A take in which nothing moves.
    explicit Take(const Document& document) : document_(document) {}
    Take(const Document& document, const Object& stack, Ticks second);

    /// A property whose value is otherwise `base`. It refers to this take's curves.
    Animated property(const Object& owner, std::string_view name, Vec3 base, Quantity quantity = Quantity::kPlain,
                      RotationOrder order = RotationOrder::kXyz);
    bool animates(const Object& owner, std::string_view name) const;
    /// Counts a property as asked for, since it only repeats one that was.
    void pass_over(const Object& owner, std::string_view name);
    /// The names of the properties that move in this take but were never asked for, sorted.
    std::vector<std::string> unread_properties();

    bool has_curves() const;
    /// Says so if the range was replaced, or leaves out keys of the curves that were read.
    void report_range() const;

    Ticks start() const { return start_; }
    Ticks stop() const { return stop_; }

private:
    struct Binding {
        std::vector<std::pair<size_t, const Object*>> nodes;  // Layers and their curve nodes.
        bool read = false;
    };

    void add_layer(const Object& object, bool is_base);
    Channel read_channel(const Object& curve_node, const Object& owner, std::string_view name, Vec3 base);
    bool read_range(const Object& stack);
    void replace_stale_range();
    void use_range_of_keys();

    const Document& document_;
    std::string name_;
    Ticks second_ = 1, start_ = 0, stop_ = 0;
    bool range_was_stale_ = false;
    std::vector<Layer> layers_;
    std::map<std::pair<uint32_t, std::string_view>, Binding> bindings_;  // By object and property.
    std::map<uint32_t, Curve> curves_;                                   // By object; read when first needed.
};

}  // namespace rigbake::fbx
