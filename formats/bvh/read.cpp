#include "formats/bvh/read.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/bvh.h"
#include "formats/base/codes/input.h"
#include "formats/base/euler.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/bvh/hierarchy.h"
#include "formats/scene/check.h"

namespace rigbake::bvh {
namespace {

struct MotionHeader {
    uint64_t frames = 0;
    Location frames_line;
    double step_seconds = 0, rate = 0;
};

// The standard rate of which `written` is a rounded frame time (".0083333" is 120), if there is one.
std::optional<double> standard_rate(std::string_view written, double step) {
    if (written.find_first_of("eE") != std::string_view::npos) return std::nullopt;
    const size_t point = written.find_first_of(".,");
    double last_digit = 1;
    for (size_t at = written.find_last_not_of('0'); point != std::string_view::npos && at > point; --at) {
        last_digit *= 10;
    }
    const double whole = std::nearbyint(1 / step);
    for (const double rate : {whole, whole / 1.001}) {
        if (rate > 0 && std::abs(1 / rate - step) <= std::min(1 / last_digit, step / 100)) return rate;
    }
    return std::nullopt;
}

bool read_frame_count(Scanner& scanner, MotionHeader& header) {
    if (!scanner.expect("Frames")) return false;
    scanner.accept(":");
    const std::string_view written = scanner.word();
    const double frames = parse_number(written).value_or(-1);
    if (frames < 0 || frames != std::floor(frames)) return scanner.unexpected(written, "the number of frames");
    header.frames_line = scanner.here();
    if (frames > limits::kKeys) {
        return scanner.diagnostics().error(
            codes::kOverLimit, scanner.here(),
            fmt::format("{} frames, and the limit is {} keys; split the clip", frames, limits::kKeys));
    }
    header.frames = static_cast<uint64_t>(frames);
    return true;
}

bool read_frame_time(Scanner& scanner, MotionHeader& header) {
    // A million frames a second: far above any capture, and far below what would overflow.
    constexpr double kShortestStep = 1e-6;
    if (!scanner.accept("FrameTime") && !scanner.accept("Frame_Time") &&
        !(scanner.expect("Frame") && scanner.expect("Time"))) {
        return false;
    }
    scanner.accept(":");
    const std::string_view written = scanner.word();
    const auto step = scanner.to_number(written);
    if (!step) return scanner.bad_number(written, "Frame Time");
    if (*step == 0 && header.frames <= 1) return true;  // a pose needs no rate
    if (*step < kShortestStep) return scanner.unexpected(written, "a frame time of at least 0.000001 s");
    const auto rate = standard_rate(written, *step);
    header.rate = rate.value_or(1 / *step);
    header.step_seconds = rate ? 1 / *rate : *step;
    return true;
}

// The shape of the table of motion, found before any memory is set aside for it.
struct RowSurvey {
    uint64_t values = 0, whole_rows = 0;
    uint64_t odd_values = 0;  ///< In the first row that does not have one for each channel; 0 if there is none.
    Location odd_row;
    bool odd_row_is_last = false;
};

RowSurvey survey_rows(Scanner scanner, size_t channels) {
    RowSurvey survey;
    while (!scanner.word().empty()) {
        uint64_t values = 1;
        for (; !scanner.at_line_end(); ++values) scanner.word();
        survey.values += values;
        survey.whole_rows += values == channels;
        survey.odd_row_is_last = values != channels && survey.odd_values == 0;
        if (survey.odd_row_is_last) {
            survey.odd_values = values;
            survey.odd_row = scanner.here();
        }
    }
    return survey;
}

std::optional<uint64_t> count_frames(const Scanner& scanner, const MotionHeader& header, size_t channels) {
    const RowSurvey survey = survey_rows(scanner, channels);
    // Rows may be wrapped, or all on one line, as long as no row is whole and the total is exact.
    if (survey.whole_rows == 0 && survey.values == header.frames * channels) return header.frames;

    Diagnostics& diagnostics = scanner.diagnostics();
    const std::string counts =
        fmt::format("{} declared, {} found", counted(header.frames, "frame"), counted(survey.whole_rows, "whole row"));
    const bool cut_in_row = survey.odd_row_is_last && survey.odd_values < channels && survey.whole_rows < header.frames;
    if (cut_in_row) {
        diagnostics.error(codes::kTruncated, survey.odd_row,
                          fmt::format("the file is truncated: {}; copy or export it again", counts));
    } else if (survey.odd_values != 0) {
        diagnostics.error(codes::kMalformed, survey.odd_row,
                          fmt::format("the row has {} for {}; correct it or export the clip again",
                                      counted(survey.odd_values, "value"), counted(channels, "channel")));
    } else if (survey.whole_rows + 1 < header.frames) {
        // Exporters miscount by one; more than that is lost motion.
        diagnostics.error(codes::kTruncated, header.frames_line,
                          fmt::format("the file is truncated: {}; copy it again, or correct the count if rows were "
                                      "deleted on purpose",
                                      counts));
    } else {
        if (survey.whole_rows != header.frames) {
            diagnostics.warn(codes::kFrameCount, header.frames_line,
                             fmt::format("{}, and the rows are used as they are; correct the count", counts));
        }
        return survey.whole_rows;
    }
    return std::nullopt;
}

// Adds a track without keys for each animated property, and returns the track of each channel.
std::vector<size_t> add_tracks(const std::vector<Channel>& channels, Clip& clip) {
    std::vector<size_t> track_of;
    for (const Channel& channel : channels) {
        // A joint's channels are adjacent, so its tracks are the last ones.
        size_t track = clip.tracks.size();
        for (size_t i = track; i > 0 && clip.tracks[i - 1].target == channel.node; --i) {
            if (clip.tracks[i - 1].property == channel.property) track = i - 1;
        }
        if (track == clip.tracks.size()) clip.tracks.push_back({channel.node, channel.property});
        track_of.push_back(track);
    }
    return track_of;
}

void add_rest_key(Track& track, const Transform& rest, double seconds) {
    const Vec3 start = track.property == Property::kRotation ? Vec3{}
                       : track.property == Property::kScale  ? rest.scale
                                                             : rest.translation;
    track.times.push_back(seconds);
    track.values.insert(track.values.end(), {start.x, start.y, start.z});
    if (track.property == Property::kRotation) track.values.push_back(1);
}

// Rotations compose in the order listed; a position or scale replaces the rest value on its axis.
void apply_channel(const Channel& channel, double number, Track& track) {
    double* key = &track.values[track.values.size() - component_count(channel.property)];
    if (channel.property != Property::kRotation) {
        key[channel.axis] = number;
        return;
    }
    const Quat turn = Quat{key[0], key[1], key[2], key[3]} * axis_turn(channel.axis, number);
    std::copy_n(std::array{turn.x, turn.y, turn.z, turn.w}.begin(), 4, key);
}

bool within_key_limit(const Scanner& scanner, uint64_t frames, const Clip& clip) {
    const uint64_t keys = frames * clip.tracks.size();
    return keys <= limits::kKeys ||
           scanner.diagnostics().error(
               codes::kOverLimit, scanner.here(),
               fmt::format("{} keys, and the limit is {}; split the clip", keys, limits::kKeys));
}

bool read_rows(Scanner& scanner, const Hierarchy& hierarchy, std::span<const size_t> track_of, uint64_t frames,
               double step_seconds, Clip& clip) {
    for (Track& track : clip.tracks) {
        track.times.reserve(frames);
        track.values.reserve(frames * component_count(track.property));
    }
    for (uint64_t frame = 0; frame < frames && !track_of.empty(); ++frame) {
        for (Track& track : clip.tracks) add_rest_key(track, hierarchy.nodes[track.target].rest, frame * step_seconds);
        for (size_t column = 0; column < track_of.size(); ++column) {
            const Channel& channel = hierarchy.channels[column];
            const std::string_view written = scanner.word();
            const auto number = scanner.to_number(written);
            if (!number) {
                return scanner.bad_number(written,
                                          fmt::format("joint '{}', {} {}, frame {}", hierarchy.nodes[channel.node].name,
                                                      "XYZ"[channel.axis], property_name(channel.property), frame));
            }
            apply_channel(channel, *number, clip.tracks[track_of[column]]);
        }
    }
    return true;
}

bool read_motion(Scanner& scanner, const Hierarchy& hierarchy, const std::string& name, Scene& scene) {
    if (!scanner.accept("MOTION")) {
        scanner.diagnostics().warn(codes::kFrameCount, scanner.here(),
                                   "there is no MOTION section, so only the skeleton is read; if a clip was meant, "
                                   "copy or export the file again");
        return true;
    }
    scanner.accept(":");
    MotionHeader header;
    if (!read_frame_count(scanner, header) || !read_frame_time(scanner, header)) return false;
    Clip clip{.name = name, .frame_rate = header.rate};
    const std::vector<size_t> track_of = add_tracks(hierarchy.channels, clip);
    if (!within_key_limit(scanner, header.frames, clip)) return false;
    const auto frames = count_frames(scanner, header, hierarchy.channels.size());
    if (!frames || !within_key_limit(scanner, *frames, clip)) return false;
    if (*frames == 0) return true;
    if (*frames > 1 && header.step_seconds == 0) return scanner.unexpected("0", "a frame time above zero");
    clip.duration = static_cast<double>(*frames - 1) * header.step_seconds;
    return read_rows(scanner, hierarchy, track_of, *frames, header.step_seconds,
                     scene.clips.emplace_back(std::move(clip)));
}

}  // namespace
}  // namespace rigbake::bvh

namespace rigbake {

std::optional<Scene> read_bvh(const Input& input, Diagnostics& diagnostics) {
    const std::string text = input.file_text(input.bytes, diagnostics);
    bvh::Scanner scanner(text, input.path, diagnostics);
    auto hierarchy = bvh::read_hierarchy(scanner);
    Scene scene;
    if (!hierarchy || !bvh::read_motion(scanner, *hierarchy, valid_utf8(file_stem(input.path)), scene)) {
        return std::nullopt;
    }
    scene.nodes = std::move(hierarchy->nodes);
    return scene;
}

}  // namespace rigbake
