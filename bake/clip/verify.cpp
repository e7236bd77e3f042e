#include "bake/clip/verify.h"

namespace rigbake {
namespace {

// A gap is cut into pieces in which the joints of any chain turn this many radians between them, so that the error
// in a piece is close to a parabola.
constexpr double kPieceRadians = 0.8;
constexpr int kMostPieces = 64;
constexpr int kMostHalvings = 3;
// Of a frame: keeps a probe at either end inside its own segment.
constexpr double kInset = 1e-7;
// Of a frame: times closer than this have nothing between them.
constexpr double kSameMoment = 1e-3;

class SegmentVerifier {
public:
    explicit SegmentVerifier(const VerifyJob& job)
        : job_(job), source_(job.source), probe_(job.meter.excerpt(), job.asset) {}

    void check_interval(size_t frame, bool first, bool last) {
        const Timeline& timeline = job_.timeline;
        const double start = timeline.times[frame], span = timeline.times[frame + 1] - start;
        if (span == 0) return check_jump(start, frame + 2 == timeline.times.size());
        double time = start + (first ? kInset * span : 0), end = timeline.times[frame + 1] - (last ? kInset * span : 0);
        // The runtime takes a time that rounds to a jump's as being past it.
        if (timeline.jumps_after(frame + 1))
            end = std::max(time, std::min<double>(end, std::nextafter(narrow(start + span), 0.0f)));
        if (!have_start_) move_start(time);
        for (auto key = std::upper_bound(job_.keys.begin(), job_.keys.end(), time); time < end;
             key += key != job_.keys.end()) {
            const double next = key == job_.keys.end() ? end : std::min(*key, end);
            if (next - time > kSameMoment * span) {
                check_gap(time, next);
            } else {
                move_start(next);
            }
            time = next;
        }
        have_start_ = true;
    }

    ErrorSample worst() const { return {worst_seconds_, worst_.metres, worst_.joint}; }

private:
    void record(double seconds, const Deviation& deviation) {
        const double before = worst_.metres;
        job_.meter.measure(deviation, worst_);
        if (worst_.metres > before) worst_seconds_ = seconds;
    }

    void sample(const Pose& source, double seconds, Deviation& deviation) {
        probe_.compare(source, job_.clip, seconds, deviation);
        record(seconds, deviation);
    }

    void move_start(double seconds) {
        earlier_ = source_.at(seconds);
        sample(earlier_, seconds, start_);
    }

    // The frame after a jump is played by itself just before its time, and at the end of the clip.
    void check_jump(double seconds, bool ends_clip) {
        const double played = ends_clip ? seconds : std::nextafter(seconds, 0.0);
        probe_.compare(source_.at(seconds), job_.clip, narrow(played) >= seconds ? played : seconds, start_);
        if (ends_clip || narrow(played) >= seconds) record(seconds, start_);
        have_start_ = false;
    }

    // From `earlier_` to `later_`.
    int count_pieces() {
        const std::vector<Node>& nodes = job_.meter.rig().nodes;
        turns_.resize(nodes.size());
        double most = 0;
        for (size_t joint = 0; joint < nodes.size(); ++joint) {
            const double cosine = dot(earlier_.joints[joint].rotation, later_.joints[joint].rotation);
            turns_[joint] = std::sqrt(8 * std::max(0.0, 1 - std::abs(cosine))) +
                            (nodes[joint].parent == kNone ? 0 : turns_[nodes[joint].parent]);
            most = std::max(most, turns_[joint]);
        }
        return static_cast<int>(std::min<double>(kMostPieces - 2, most / kPieceRadians)) +
               (job_.timeline.curved ? 2 : 1);
    }

    // From `start_`, which it leaves at the end of the gap.
    void check_gap(double from, double to) {
        later_ = source_.at(to);
        const int pieces = count_pieces();
        for (int piece = 0; piece < pieces; ++piece) {
            const double a = from + (to - from) * piece / pieces,
                         b = piece + 1 == pieces ? to : from + (to - from) * (piece + 1) / pieces;
            sample(piece + 1 == pieces ? later_ : source_.at(b), b, end_);
            check_piece(a, b, start_, end_, 0);
            std::swap(start_, end_);
        }
        std::swap(earlier_, later_);
    }

    // A parabola lies among its Bézier control points, so if the middle one is within the limit all of it is.
    void check_piece(double from, double to, const Deviation& a, const Deviation& b, int depth) {
        Deviation& middle = middles_[depth];
        const double half = (from + to) / 2;
        sample(source_.at(half), half, middle);
        if (depth == kMostHalvings || worst_.metres > job_.limit) return;
        if (!middle.weights.empty()) control_.model = middle.model;  // which only morphs need
        control_.weights = middle.weights;
        control_.model_change.resize(middle.model_change.size());
        control_.weight_change.resize(middle.weight_change.size());
        for (size_t joint = 0; joint < a.model_change.size(); ++joint) {
            const Affine ends = add_scaled(a.model_change[joint], b.model_change[joint], 1);
            control_.model_change[joint] =
                add_scaled(add_scaled(middle.model_change[joint], ends, -0.5), middle.model_change[joint], 1);
        }
        for (size_t morph = 0; morph < a.weight_change.size(); ++morph) {
            control_.weight_change[morph] =
                2 * middle.weight_change[morph] - (a.weight_change[morph] + b.weight_change[morph]) / 2;
        }
        WorstError hull{job_.limit};
        job_.meter.measure(control_, hull);
        if (hull.metres <= job_.limit) return;
        check_piece(from, half, a, middle, depth + 1);
        check_piece(half, to, middle, b, depth + 1);
    }

    const VerifyJob& job_;
    SourcePlayer source_;
    RuntimeProbe probe_;
    Deviation start_, end_, control_, middles_[kMostHalvings + 1];
    bool have_start_ = false;
    Pose earlier_, later_;  // the source's, at `start_` and at the end of a gap
    std::vector<double> turns_;
    WorstError worst_;
    double worst_seconds_ = 0;
};

}  // namespace

ErrorSample verify_segment(const VerifyJob& job, size_t segment) {
    SegmentVerifier verifier(job);
    const FrameRange frames = job.timeline.segment(segment);
    for (size_t i = 0; i + 1 < frames.count; ++i)
        verifier.check_interval(frames.first + i, i == 0, i + 2 == frames.count);
    return verifier.worst();
}

}  // namespace rigbake
