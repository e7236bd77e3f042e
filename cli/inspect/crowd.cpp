#include "cli/inspect/crowd.h"

#include <fmt/format.h>

#include "formats/base/text.h"
#include "rbk/clip.h"
#include "rbk/crowd.h"

namespace rigbake {

void inspect_crowd(const rbk_asset& asset, Detail detail, Report& report) {
    rbk_crowd_info info{sizeof(info)};
    if (rbk_crowd_describe(&asset, &info) != RBK_OK) {
        report.json.set("crowd", Value());
        return;
    }
    Value clips = Value::array();
    Table table{"", {"Crowd clip", ">Frames", ">Error at frames", ">Worst error", ">At"}};
    rbk_crowd_clip clip{sizeof(clip)}, worst{};
    const char* worst_name = "";
    float frame_error = 0;
    for (uint32_t index = 0; rbk_crowd_clip_describe(&asset, index, &clip) == RBK_OK; ++index) {
        const char* name = rbk_name(&asset, RBK_CLIP, index);
        clips.push(Value::object({{"name", name},
                                  {"first_frame", clip.first_frame},
                                  {"frames", clip.frame_count},
                                  {"frame_error", clip.frame_error},
                                  {"worst_error", clip.worst_error},
                                  {"worst_time", clip.worst_seconds}}));
        table.rows.push_back({name, std::to_string(clip.frame_count), format_length(clip.frame_error),
                              format_length(clip.worst_error), fmt::format("{:.3f} s", clip.worst_seconds)});
        if (index == 0 || clip.worst_error > worst.worst_error) worst = clip, worst_name = name;
        if (clip.frame_error > frame_error) frame_error = clip.frame_error;
    }
    const char* floats = info.component_size == 2 ? "half" : "full";
    report.json.set("crowd", Value::object({{"floats", floats},
                                            {"width", info.width},
                                            {"height", info.height},
                                            {"columns", info.column_count},
                                            {"bytes", info.byte_count},
                                            {"clips", std::move(clips)}}));
    report.add_line(
        fmt::format("Crowd texture: {} x {} in {} floats, {}; error {} at frames, {} at worst ('{}', {:.3f} s)",
                    info.width, info.height, floats, format_bytes(info.byte_count), format_length(frame_error),
                    format_length(worst.worst_error), worst_name, worst.worst_seconds));
    if (detail == Detail::kFull) report.tables.push_back(std::move(table));
}

}  // namespace rigbake
