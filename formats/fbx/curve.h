// One animated number.
#pragma once

#include "formats/fbx/tree.h"

namespace rigbake::fbx {

/// The file's unit of time. Whole ticks keep a stepped key on its frame.
using Ticks = int64_t;
/// About 290 days, and small enough that sums of a few times cannot overflow.
inline constexpr Ticks kMaxTicks = Ticks{1} << 60;

/// Which value is wanted where a curve jumps: the one that led up to that time, the key's own, or the one that follows.
enum class Edge : uint8_t { kBefore, kAt, kAfter };

/// A time at which a curve has a key, or a repetition of one.
struct Moment {
    Ticks time = 0;
    bool jumps = false;
    bool leaves = false;  ///< It jumps straight after that time, at which it still has the key's own value.
};

class Curve {
public:
    /// `place` says what it animates, for messages.
    Curve(const Record& record, Ticks second, const std::string& place);

    bool empty() const { return keys_.empty(); }
    size_t key_count() const { return keys_.size(); }
    /// Whether it goes on moving outside its keys.
    bool extrapolates() const { return pre_.cycles() || post_.cycles() || pre_.type == 'K' || post_.type == 'K'; }
    bool varies() const { return varies_; }
    /// These need a curve that is not empty.
    Ticks first_time() const { return keys_.front().time; }
    Ticks last_time() const { return keys_.back().time; }
    double value(Ticks time, Edge edge) const;
    /// Appends its moments from `start` to `stop`, in no order.
    void add_moments(Ticks start, Ticks stop, Allowance& steps, std::vector<Moment>& moments) const;

private:
    enum class Shape : uint8_t { kLinear, kCubic, kStep, kStepToNext };

    struct Handle {
        double slope = 0;         // Per second.
        double length = 1.0 / 3;  // As a share of its segment's time.
    };

    struct Key {
        Ticks time = 0;
        double value = 0;
        Handle in, out;
        Shape shape = Shape::kLinear;  // Of the segment that follows.
    };

    struct Extrapolation {
        char type = 'C';
        int64_t repetitions = 0;

        bool cycles() const { return (type == 'R' || type == 'M' || type == 'A') && repetitions > 0; }
    };

    static Extrapolation read_extrapolation(const Record& record);
    void read_tangents(const Record& record, const std::string& place);
    void shape_key(size_t index, uint32_t flags, const uint32_t* data);
    double automatic_slope(size_t index, uint32_t flags, double bias) const;
    bool has_segment(size_t index) const;
    double segment_seconds(size_t index) const;
    double secant(size_t index) const;
    double within_keys(Ticks time, Edge edge) const;
    double beyond_keys(const Extrapolation& rule, bool before, Ticks time, Edge edge) const;

    std::vector<Key> keys_;
    Extrapolation pre_, post_;
    double second_;
    bool varies_ = false, may_jump_ = false;
};

}  // namespace rigbake::fbx
