#include "bake/motion/settings.h"

#include "formats/base/fields.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// "0.5s", "12f", or a bare number in the given unit.
std::optional<ClipTime> parse_time(std::string_view text, bool bare_is_seconds) {
    text = trimmed(text);
    const bool has_unit = text.ends_with('s') || text.ends_with('f');
    const auto value = parse_number(trimmed(text.substr(0, text.size() - has_unit)));
    if (!value || *value < 0) return std::nullopt;
    return ClipTime{*value, has_unit ? text.ends_with('s') : bare_is_seconds};
}

// "FIRST-LAST". Either may be left out.
std::optional<ClipRange> parse_range(std::string_view text) {
    const size_t dash = text.find('-');
    if (dash == std::string_view::npos) return std::nullopt;
    const std::string_view from = trimmed(text.substr(0, dash)), to = trimmed(text.substr(dash + 1));
    const auto first = from.empty() ? ClipTime{0, true} : parse_time(from, false), last = parse_time(to, false);
    return first && (last || to.empty()) ? std::optional(ClipRange{*first, last}) : std::nullopt;
}

// "RANGE" or "CLIP:RANGE". The clip's name may hold colons of its own.
std::optional<ClipSelection::Cut> parse_cut(const std::string& name, std::string_view text) {
    const size_t colon = text.rfind(':');
    const auto range = parse_range(text.substr(colon + 1));
    if (!range || name.empty() || colon == 0) return std::nullopt;
    return ClipSelection::Cut{name, colon == std::string_view::npos ? "" : std::string(text.substr(0, colon)), *range};
}

bool read_root_axes(const Value& value, const Cursor& at, RootAxes& axes) {
    axes = {};
    const std::string text = lower_case(value.text());
    if (text == "none") return true;
    bool known = true;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.compare(i, 3, "yaw") == 0) {
            axes.yaw = true;
            i += 2;
        } else if (text[i] >= 'x' && text[i] <= 'z') {
            axes.travel[text[i] - 'x'] = true;
        } else {
            known = known && (text[i] == ',' || text[i] == '+' || text[i] == ' ');
        }
    }
    return (known && axes.any()) || at.expected(value, "some of x, y, z and yaw, as in 'xz' or 'xz,yaw', or 'none'");
}

// An object with a time, or a list of times, for each name. A name replaces what it had before.
bool read_event_times(const Value& value, const Cursor& at, std::vector<TypedEvent>& events) {
    if (!value.is_object()) return at.expected(value, R"(an object such as {"step": [0.1, 0.6]})");
    bool ok = true;
    for (const Member& entry : value.members()) {
        std::erase_if(events, [&](const TypedEvent& event) { return event.ref.name == entry.key; });
        const Cursor place = at.member(entry.key);
        const bool is_list = entry.value.is_array();
        for (size_t i = 0; i < (is_list ? entry.value.items().size() : 1); ++i) {
            const Value& time = is_list ? entry.value[i] : entry.value;
            const auto read = time.is_text() ? parse_time(time.text(), true) : ClipTime{time.number(-1), true};
            if (read && read->value >= 0) {
                events.push_back({{valid_utf8(entry.key), place.location(time)}, *read});
            } else {
                ok = place.expected(time, "seconds from the start of the clip, or a frame such as '12f'");
            }
        }
    }
    return ok;
}

void describe_event_times(Fields& fields, const char* key, std::vector<TypedEvent>& member, const char* help) {
    const Value time = Value::object({{"type", Value::array({"number", "string"})}, {"minimum", 0}});
    const Value times =
        Value::object({{"type", Value::array({"number", "string", "array"})}, {"minimum", 0}, {"items", time}});
    fields.custom(key, help, Value::object({{"type", "object"}, {"additionalProperties", times}}),
                  [&member](const Value& value, const Cursor& at) { return read_event_times(value, at, member); });
}

}  // namespace

void describe(Fields& fields, ClipSelection& settings) {
    describe_text_map(fields, "cut",
                      "Clips made from frames FIRST to LAST of another, which they replace; 0.5s-2s is in seconds, and "
                      "'*=1-' drops the first frame of every clip",
                      [&settings](const Member& entry, const Cursor& at) {
                          const auto cut = parse_cut(entry.key, entry.value.text());
                          if (cut) settings.cuts.push_back(*cut);
                          return cut || at.expected(entry.value,
                                                    "a range such as '10-40', '10-', 'Take 001:10-40' or '0.5s-2s'");
                      })
        .shown_as("NAME=[CLIP:]FIRST-LAST");
    describe_name_pairs(fields, "clip_names", settings.renames,
                        "New names for clips; 'Armature|*=*' renames by pattern");
    fields.texts("only_clips", settings.only, "Keep only these clips; * and ? are wildcards");
    fields.texts("skip_clips", settings.skip, "Leave out these clips; * and ? are wildcards");
}

void describe_range(Fields& fields, const char* key, std::optional<ClipRange>& range, const char* help) {
    const auto read = [&range](const Value& value, const Cursor& at) {
        range = parse_range(value.text());
        return range || value.text() == "none" ||
               at.expected(value, "a range such as '10-40', '10-' or '0.5s-2s', or 'none'");
    };
    fields.custom(key, help, Value::object({{"type", "string"}}), read).shown_as("FIRST-LAST");
}

void describe(Fields& fields, MotionSettings& settings) {
    fields.boolean("trim_start", settings.trim_start, "Start each clip at its first key");
    describe_range(fields, "find_loop", settings.find_loop,
                   "Keep the part of these frames that loops best, and declare it a loop; 0- is the whole clip");
    fields.boolean("mirror", settings.mirror, "Swap left and right, also in morphs, events and markers");
    fields.boolean("reverse", settings.reverse, "Play it backwards");
    fields.number("speed", settings.speed, "Play it this many times as fast", {1e-3, 1e3});
    fields.boolean("face_forward", settings.face_forward, "Turn it to face the way that the rest pose does");
    fields.boolean("on_ground", settings.on_ground, "Raise or lower it until the planted soles are at height zero");
    fields.boolean("lock_feet", settings.lock_feet, "Bend the legs so that planted feet do not slide");
    fields.boolean("loop", settings.loop, "Declare the clip a loop, and measure its seam");
    fields.boolean("close_loop", settings.close_loop, "Make it a loop whose two ends are the same pose");
    fields
        .custom("root_motion", "Move travel and turning to a track of their own: some of x, y, z and yaw, as xz,yaw",
                Value::object({{"type", "string"}, {"default", "none"}}),
                [&settings](const Value& value, const Cursor& at) {
                    return read_root_axes(value, at, settings.root_motion);
                })
        .shown_as("AXES");
    fields.boolean("in_place", settings.in_place, "Take root motion out and drop it; the axes are xz unless given");
    describe_name(fields, "root_joint", settings.root_joint,
                  "The joint that root motion follows; by default the one that carries the body");
    fields.boolean("root_steady", settings.root_steady, "Make root motion even, and leave the sway in the pose");
    fields.boolean("root_centre", settings.root_centre, "Start a clip with root motion above the rest pose's root");
    fields.boolean("additive", settings.additive, "Play the clip as a difference, from the rest pose by default");
    describe_name(fields, "additive_base", settings.additive_base, "Make it additive against a frame of this clip");
    fields.number("additive_time", settings.additive_seconds, "The time of that frame, in seconds",
                  {0, limits::kClipSeconds});
    describe_event_times(fields, "events", settings.events,
                         R"(Named moments, in seconds or frames: {"hit": [0.4, "27f"]})");
    describe_event_times(fields, "markers", settings.markers, "Events that also keep blended clips in step");
    fields.boolean("foot_markers", settings.foot_markers, "Add a marker wherever a foot lands, named after its joint");
    describe_names(fields, "feet", settings.feet,
                   "The joints that are feet; by default they are found from the skeleton");
}

}  // namespace rigbake
