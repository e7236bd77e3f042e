#include "cli/batch/reports.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/report/json.h"
#include "formats/base/codes/build.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

std::optional<Value> read_build_report(const std::string& file, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_whole_file(file, diagnostics);
    std::optional<Value> json = bytes ? parse_json(*bytes, file, diagnostics) : std::nullopt;
    if (!json || ((*json)["assets"].is_array() && json->contains("bytes"))) return json;
    diagnostics.error(codes::kBadValue, {file},
                      "this is not a report of a build; make one with `rigbake build --json`");
    return std::nullopt;
}

uint64_t reported_size(const Value& size) { return static_cast<uint64_t>(std::clamp(size.number(), 0.0, 1e15)); }

struct ShardMerger {
    const BuildRequest& request;
    Diagnostics& diagnostics;
    std::map<std::string, AssetResult> assets;  ///< By output, since every shard reports a removal.
    std::map<std::string, std::string> shards;  ///< "2/4", and the file that reported it.
    std::set<std::string> said;                 ///< Diagnostics that have their place already.
    Diagnostics of_manifest;

    bool is_news(const Diagnostic& each) {
        return said.insert(fmt::format("{}\n{}\n{}", each.code.name, each.where.file, each.message)).second;
    }

    bool add_asset(const Value& json) {
        const auto status = std::ranges::find(kStatusKeys, json["status"].text());
        std::optional<Diagnostics> found = diagnostics_from_json(json["diagnostics"]);
        if (status == std::end(kStatusKeys) || !found) return false;
        for (const Diagnostic& each : found->all()) is_news(each);
        const auto budget = json.contains("max_bytes") ? std::optional(reported_size(json["max_bytes"])) : std::nullopt;
        assets[json["output"].text()] = {json["name"].text(),
                                         json["output"].text(),
                                         static_cast<AssetStatus>(status - std::begin(kStatusKeys)),
                                         json["reason"].text(),
                                         reported_size(json["bytes"]),
                                         budget,
                                         std::move(*found)};
        return true;
    }

    // Returns what is wrong with the report, or "".
    std::string add_report(const std::string& file, const Value& json) {
        const std::string& shard = json["shard"].text();
        const std::optional<Diagnostics> found = diagnostics_from_json(json["diagnostics"]);
        if (shard.empty() || !found ||
            !std::ranges::all_of(json["assets"].items(), [&](const Value& asset) { return add_asset(asset); })) {
            return "this is not the report of a finished shard; make one with `rigbake build --shard I/N --json`";
        }
        if (json["profile"].text() != request.profile)
            return "this shard was built for another profile; give it and the merge the same --profile";
        if (const auto [first, added] = shards.emplace(shard, file); !added)
            return fmt::format("this and '{}' both report shard {}; leave one out", first->second, shard);
        for (const Diagnostic& each : found->all()) {
            if (each.code != codes::kBudgetNotJudged && is_news(each)) of_manifest.add(each);
        }
        return "";
    }

    void check_complete() const {
        std::vector<std::string> found;
        for (const auto& shard : shards) found.push_back(shard.first);
        bool complete = !found.empty();
        for (size_t i = 1; i <= found.size(); ++i) complete &= shards.contains(fmt::format("{}/{}", i, found.size()));
        if (complete) return;
        diagnostics.error(codes::kBadValue, {request.manifest},
                          fmt::format("the reports are of {}, which is not a whole build; give --merge one for each",
                                      found.empty() ? "no shard" : "the shards " + quoted_list(found, 32)));
    }
};

}  // namespace

std::optional<Baseline> read_baseline(const std::string& file, Diagnostics& diagnostics) {
    const std::optional<Value> json = read_build_report(file, diagnostics);
    if (!json) return std::nullopt;
    Baseline sizes;
    for (const Value& asset : (*json)["assets"].items()) {
        if (const uint64_t size = reported_size(asset["bytes"])) sizes[asset["output"].text()] = size;
    }
    return sizes;
}

std::optional<BuildResult> merge_shards(const BuildRequest& request, std::span<const std::string> paths,
                                        Diagnostics& diagnostics) {
    const std::optional<Manifest> manifest = read_manifest(request.manifest, diagnostics);
    if (!manifest) return std::nullopt;
    ShardMerger merger{request, diagnostics};
    for (const std::string& file : json_files(paths, diagnostics)) {
        const std::optional<Value> json = read_build_report(file, diagnostics);
        if (const std::string fault = json ? merger.add_report(file, *json) : ""; !fault.empty())
            diagnostics.error(codes::kBadValue, {file}, fault);
    }
    if (!diagnostics.failed()) merger.check_complete();
    if (diagnostics.failed()) return std::nullopt;
    diagnostics.merge(merger.of_manifest);
    BuildResult result{{}, manifest->max_total_bytes};
    for (auto& asset : merger.assets) result.assets.push_back(std::move(asset.second));
    return result;
}

}  // namespace rigbake
