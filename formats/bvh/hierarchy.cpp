#include "formats/bvh/hierarchy.h"

#include <fmt/format.h>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"

namespace rigbake::bvh {
namespace {

// Position, rotation and scale on three axes each.
constexpr uint32_t kMaxChannelsPerJoint = 9;
// Each End Site repeats its parent's name, so a small file could otherwise fill the memory.
constexpr size_t kMaxNameBytes = 1024;

std::optional<Channel> channel_named(std::string_view word, uint32_t node) {
    const std::string name = lower_case(word.substr(0, 16));
    if (name.empty() || name[0] < 'x' || name[0] > 'z') return std::nullopt;
    const auto axis = static_cast<size_t>(name[0] - 'x');
    const std::string_view kind = std::string_view(name).substr(1);
    if (kind == "position" || kind == "translation") return Channel{node, Property::kTranslation, axis};
    if (kind == "rotation") return Channel{node, Property::kRotation, axis};
    if (kind == "scale") return Channel{node, Property::kScale, axis};
    return std::nullopt;
}

struct HierarchyReader {
    struct OpenJoint {
        uint32_t node = 0;
        bool has_offset = false, has_channels = false;
    };

    Scanner& scanner;
    Hierarchy result;
    std::vector<OpenJoint> open;

    std::string place() const {
        return open.empty() ? "" : fmt::format("joint '{}'", result.nodes[open.back().node].name);
    }

    bool over_limit(std::string message) const {
        return scanner.diagnostics().error(codes::kOverLimit, scanner.here(), std::move(message));
    }

    bool enter(bool end_site) {
        if (result.nodes.size() == limits::kNodes) {
            return over_limit(fmt::format("more joints than the limit of {}; split the file", limits::kNodes));
        }
        const std::string_view name = scanner.name();
        if (name.size() > kMaxNameBytes) {
            return over_limit(fmt::format("a joint's name is over the limit of {} bytes; shorten it", kMaxNameBytes));
        }
        const uint32_t parent = open.empty() ? kNone : open.back().node;
        result.nodes.push_back(
            {end_site ? valid_utf8(result.nodes[parent].name.substr(0, kMaxNameBytes)) + "_end" : std::string(name),
             parent});
        open.push_back({static_cast<uint32_t>(result.nodes.size() - 1)});
        return scanner.expect("{");
    }

    bool offset() {
        open.back().has_offset = true;
        for (size_t axis = 0; axis < 3; ++axis) {
            const std::string_view written = scanner.word();
            const auto number = scanner.to_number(written);
            if (!number) return scanner.bad_number(written, place() + ", OFFSET");
            result.nodes[open.back().node].rest.translation[axis] = *number;
        }
        return true;
    }

    bool channels() {
        open.back().has_channels = true;
        const std::string_view written = scanner.word();
        const double count = parse_number(written).value_or(-1);
        if (count < 0 || count > kMaxChannelsPerJoint || count != std::floor(count)) {
            return scanner.unexpected(written, fmt::format("0 to {} channels", kMaxChannelsPerJoint), place());
        }
        for (int i = 0; i < count; ++i) {
            const std::string_view name = scanner.word();
            const auto channel = channel_named(name, open.back().node);
            if (!channel) {
                return scanner.unexpected(name, fmt::format("{} channel names such as Xrotation", count), place());
            }
            result.channels.push_back(*channel);
        }
        return true;
    }

    bool statement() {
        if (scanner.accept("JOINT") || scanner.accept("ROOT")) return enter(false);
        if (open.empty()) return scanner.unexpected(scanner.word(), result.nodes.empty() ? "ROOT" : "ROOT or MOTION");
        if (scanner.accept("End") || scanner.accept("EndSite")) return enter(true);
        if (!open.back().has_offset && scanner.accept("OFFSET")) return offset();
        if (!open.back().has_channels && scanner.accept("CHANNELS")) return channels();
        if (!open.back().has_offset) return scanner.unexpected(scanner.word(), "OFFSET", place());
        if (!scanner.accept("}")) return scanner.unexpected(scanner.word(), "JOINT, End Site or '}'", place());
        open.pop_back();
        return true;
    }

    bool finished() const {
        if (!open.empty() || result.nodes.empty()) return false;
        return scanner.peek().empty() || equal_ignoring_case(scanner.peek(), "MOTION");
    }
};

}  // namespace

std::optional<Hierarchy> read_hierarchy(Scanner& scanner) {
    HierarchyReader reader{scanner};
    while (!reader.finished()) {
        // Files with several skeletons may repeat the heading.
        if (reader.open.empty() && scanner.accept("HIERARCHY")) scanner.accept(":");
        if (!reader.statement()) return std::nullopt;
    }
    return std::move(reader.result);
}

}  // namespace rigbake::bvh
