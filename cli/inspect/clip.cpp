#include "cli/inspect/clip.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/text.h"
#include "rbk/clip.h"

namespace rigbake {
namespace {

struct ClipFigures {
    std::string name;
    double duration = 0;
    rbk_clip_info info{sizeof(rbk_clip_info)};
    const char* worst_joint = nullptr;
};

double size_ratio(uint64_t raw_bytes, uint64_t bytes) {
    return static_cast<double>(raw_bytes) / static_cast<double>(bytes);
}

Value clip_json(const ClipFigures& clip) {
    const rbk_clip_info& info = clip.info;
    return Value::object({{"name", clip.name},
                          {"duration", clip.duration},
                          {"frames", info.frame_count},
                          {"bytes", info.byte_count},
                          {"raw_bytes", info.raw_byte_count},
                          {"closed", info.closed != 0},
                          {"bound", info.bound},
                          {"worst_error", info.worst_error},
                          {"worst_joint", clip.worst_joint ? Value(clip.worst_joint) : Value()},
                          {"worst_time", info.worst_seconds},
                          {"resampling_error", info.resampling_error}});
}

Table clip_table(const std::vector<ClipFigures>& clips, Detail detail) {
    const bool full = detail == Detail::kFull;
    const bool resampled =
        std::any_of(clips.begin(), clips.end(), [](const ClipFigures& clip) { return clip.info.resampling_error > 0; });
    Table table{"", {"clip", ">length", ">size", ">ratio", ">worst error", "at joint", ">at time"}};
    if (full) table.columns.insert(table.columns.end(), {">bound", ">frames"});
    if (resampled) table.columns.emplace_back(">resampling");
    uint64_t bytes = 0, raw_bytes = 0;
    float worst = 0;
    for (const ClipFigures& clip : clips) {
        const rbk_clip_info& info = clip.info;
        std::vector<std::string> row{clip.name,
                                     fmt::format("{:.2f} s", clip.duration),
                                     format_bytes(info.byte_count),
                                     fmt::format("{:.1f}x", size_ratio(info.raw_byte_count, info.byte_count)),
                                     format_length(info.worst_error),
                                     clip.worst_joint ? clip.worst_joint : "",
                                     clip.worst_joint ? fmt::format("{:.2f} s", info.worst_seconds) : ""};
        if (full) row.insert(row.end(), {format_length(info.bound), std::to_string(info.frame_count)});
        if (resampled) row.push_back(info.resampling_error > 0 ? format_length(info.resampling_error) : "");
        table.rows.push_back(std::move(row));
        bytes += info.byte_count, raw_bytes += info.raw_byte_count, worst = std::max(worst, info.worst_error);
    }
    table.title = fmt::format("{} in {}, {:.1f}x smaller than raw frames, within {}", counted(clips.size(), "clip"),
                              format_bytes(bytes), size_ratio(raw_bytes, bytes), format_length(worst));
    return table;
}

}  // namespace

void inspect_clips(const rbk_asset& asset, Detail detail, Report& report) {
    Value list = Value::array();
    std::vector<ClipFigures> clips;
    for (uint32_t index = 0; index < rbk_count(&asset, RBK_CLIP); ++index) {
        ClipFigures figures{rbk_name(&asset, RBK_CLIP, index)};
        rbk_clip clip;
        if (const rbk_status status = rbk_clip_get(&asset, index, &clip)) {
            list.push(Value::object({{"name", figures.name}}));
            report.add_line(fmt::format("Clip '{}' {}", figures.name, rbk_status_text(status)));
            continue;
        }
        rbk_clip_describe(&clip, &figures.info);
        figures.duration = rbk_clip_duration(&clip);
        figures.worst_joint = rbk_name(&asset, RBK_JOINT, figures.info.worst_joint);
        list.push(clip_json(figures));
        clips.push_back(std::move(figures));
    }
    report.json.set("clips", std::move(list));
    if (!clips.empty()) report.tables.push_back(clip_table(clips, detail));
}

}  // namespace rigbake
