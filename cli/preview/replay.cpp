#include "cli/preview/replay.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/preview/page.h"
#include "cli/system/disk.h"
#include "formats/base/base64.h"
#include "formats/base/codes/preview.h"
#include "formats/base/text.h"
#include "formats/json/document.h"
#include "rbk/physics.h"

namespace rigbake {
namespace {

constexpr size_t kNumbersPerBody = 7, kNumbersPerJoint = 10;
// Far beyond any scene, and well inside float32.
constexpr double kLargestRecorded = 1e15;

bool is_recordable(const Value& value) { return value.is_number() && std::abs(value.number()) <= kLargestRecorded; }

struct ReplayReader {
    const std::string& file;
    const Value& recording;
    Diagnostics& diagnostics;

    bool refuse(std::string place, const Value& value, const std::string& fault) const {
        return diagnostics.error(codes::kBadReplay, {file, std::move(place), value.line()},
                                 fault + "; record this asset again with `rigbake simulate --record`");
    }

    bool check_timing() const {
        const Value &step = recording["step"], &frames = recording["frames"], &poses = recording["poses"];
        if (!is_recordable(step) || step.number() <= 0) return refuse("step", step, "expected a time above zero");
        if (frames.items().empty()) return refuse("frames", frames, "expected a list of at least one frame");
        if (poses.is_null() || poses.items().size() == frames.items().size()) return true;
        return refuse("poses", poses, fmt::format("expected {}, one a frame", counted(frames.items().size(), "pose")));
    }

    bool check_bodies(const rbk_asset& asset, rbk_physics& physics) const {
        const Value& bodies = recording["bodies"];
        if (rbk_physics_get(&asset, &physics) != RBK_OK) {
            return diagnostics.error(codes::kBadReplay, {file},
                                     "the asset has no physics to replay; give `preview` the inputs and settings "
                                     "that `simulate` had");
        }
        const uint32_t count = rbk_physics_count(&physics, RBK_PHYSICS_BODY);
        if (!bodies.is_array() || bodies.items().size() != count) {
            return refuse("bodies", bodies,
                          fmt::format("the recording has {} and the asset {}",
                                      counted(bodies.items().size(), "body", "bodies"), count));
        }
        for (uint32_t body = 0; body < count; ++body) {
            const char* name = rbk_physics_name(&physics, RBK_PHYSICS_BODY, body);
            if (bodies[body].text() == name) continue;
            return refuse(fmt::format("bodies[{}]", body), bodies[body],
                          fmt::format("the recording has '{}' where the asset has '{}'", bodies[body].text(), name));
        }
        return true;
    }

    // Sets `key` to its rows as one run of float32.
    bool pack_rows(const char* key, size_t width, Value& replay) const {
        std::vector<float> numbers;
        const std::vector<Value>& rows = recording[key].items();
        for (size_t row = 0; row < rows.size(); ++row) {
            if (!rows[row].is_array() || rows[row].items().size() != width) {
                return refuse(fmt::format("{}[{}]", key, row), rows[row],
                              fmt::format("expected {} numbers, not {}", width, rows[row].items().size()));
            }
            for (const Value& number : rows[row].items()) {
                if (!is_recordable(number)) {
                    return refuse(fmt::format("{}[{}]", key, row), number, "expected only finite numbers");
                }
                numbers.push_back(static_cast<float>(number.number()));
            }
        }
        replay.set(key, to_base64({reinterpret_cast<const uint8_t*>(numbers.data()), numbers.size() * sizeof(float)}));
        return true;
    }

    bool copy_floor_and_events(const rbk_physics& physics, Value& replay) const {
        const Value &floor = recording["floor"], &events = recording["events"];
        if (!floor.is_null() && !is_recordable(floor)) return refuse("floor", floor, "expected a height");
        if (!events.is_null() && !events.is_array()) return refuse("events", events, "expected a list");
        replay.set("floor", floor);
        Value& copies = replay.set("events", Value::array());
        for (const Value& event : events.items()) {
            const std::string place = fmt::format("events[{}]", copies.items().size());
            if (!is_recordable(event["time"]) || !event["text"].is_text()) {
                return refuse(place, event, "expected a time and a text");
            }
            Value& copy = copies.push(Value::object({{"seconds", event["time"]}, {"name", event["text"]}}));
            if (event["broken"].is_null()) continue;
            const std::string name(event["broken"].text());
            const uint32_t broken = rbk_physics_find(&physics, RBK_PHYSICS_CONSTRAINT, name.c_str());
            if (broken == RBK_NONE) return refuse(place, event, fmt::format("the asset has no constraint '{}'", name));
            copy.set("broken", broken);
        }
        return true;
    }
};

}  // namespace

std::optional<Value> load_replay(const std::string& path, const rbk_asset& asset, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_whole_file(path, diagnostics);
    const std::optional<Value> recording = bytes ? parse_json(*bytes, path, diagnostics) : std::nullopt;
    if (!recording) return std::nullopt;
    const ReplayReader reader{path, *recording, diagnostics};
    Value replay = Value::object({{"name", valid_utf8(file_stem(path))},
                                  {"step", (*recording)["step"]},
                                  {"count", (*recording)["frames"].items().size()}});
    rbk_physics physics;
    const bool fits = reader.check_timing() && reader.check_bodies(asset, physics) &&
                      reader.pack_rows("frames", kNumbersPerBody * (*recording)["bodies"].items().size(), replay) &&
                      reader.pack_rows("poses", kNumbersPerJoint * rbk_count(&asset, RBK_JOINT), replay) &&
                      reader.copy_floor_and_events(physics, replay);
    if (!fits) return std::nullopt;
    return replay;
}

}  // namespace rigbake
