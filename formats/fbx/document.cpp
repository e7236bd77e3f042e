#include "formats/fbx/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/fbx/ascii.h"

namespace rigbake::fbx {
namespace {

// A row is its name, type, label and flags, and then its values.
constexpr size_t kFirstRowValue = 4;
// Names are copied for every instance, so they are bounded.
constexpr size_t kMaxNameBytes = 4096;
constexpr size_t kMaxObjects = size_t{1} << 21;

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults)
    : rows_(owner["Properties70"].children()), defaults_(defaults) {
    std::stable_sort(rows_.begin(), rows_.end(), [](const Record& a, const Record& b) { return a.text() < b.text(); });
}

Record Properties::own(std::string_view name) const {
    // Of two rows with one name, the later holds.
    const auto after = std::upper_bound(rows_.begin(), rows_.end(), name,
                                        [](std::string_view key, const Record& row) { return key < row.text(); });
    const Record row = after != rows_.begin() && after[-1].text() == name ? after[-1] : Record();
    row.mark_read();
    return row;
}

Record Properties::find(std::string_view name) const {
    const Record row = own(name);
    return row || !defaults_ ? row : defaults_->own(name);
}

double Properties::real(std::string_view name, double fallback) const {
    return find(name).real(kFirstRowValue, fallback);
}

int64_t Properties::integer(std::string_view name, int64_t fallback) const {
    return find(name).integer(kFirstRowValue, fallback);
}

Vec3 Properties::vec3(std::string_view name, Vec3 fallback) const {
    const Record row = find(name);
    for (size_t axis = 0; axis < 3; ++axis) fallback[axis] = row.real(kFirstRowValue + axis, fallback[axis]);
    return fallback;
}

std::string_view Properties::text(std::string_view name) const { return find(name).text(kFirstRowValue); }

std::vector<Record> Properties::unread() const {
    std::vector<Record> found;
    for (const Record& row : rows_) {
        if (row.was_read()) continue;
        const Record usual = defaults_ ? defaults_->own(row.text()) : Record();
        bool differs = row.text(kFirstRowValue - 1).find('U') != std::string_view::npos;  // A user added it.
        for (size_t i = kFirstRowValue; i < row.values().size(); ++i) {
            differs = differs || row.real(i) != usual.real(i) || row.text(i) != usual.text(i);
        }
        if (differs) found.push_back(row);
    }
    return found;
}

Document::Document(const Tree& tree, const Input& input, Diagnostics& diagnostics)
    : tree_(tree), input_(input), diagnostics_(diagnostics) {
    const std::vector<Record> records = root()["Objects"].children();
    if (!root()["Objects"] || !root()["Connections"]) {
        fail(codes::kTruncated, "", "the file lacks its objects or their connections; copy or export it again");
    }
    if (records.size() > kMaxObjects) {
        fail(codes::kOverLimit, "",
             fmt::format("the file has more than {} objects; export fewer takes in each file", kMaxObjects));
    }
    const size_t nodes =
        std::count_if(records.begin(), records.end(), [](const Record& one) { return one.name() == "Model"; });
    if (nodes > limits::kNodes) {
        fail(codes::kOverLimit, "", fmt::format("the file has more than {} nodes; split it", limits::kNodes));
    }
    from_blender_ = root()["FBXHeaderExtension"]["Creator"].text().starts_with("Blender");
    for (const Record& type : root()["Definitions"].children()) {
        templates_.try_emplace(type.text(), type["PropertyTemplate"], nullptr);
    }
    const auto template_of = [&](std::string_view kind) {
        const auto found = templates_.find(kind);
        return found == templates_.end() ? nullptr : &found->second;
    };
    settings_ = Properties(root()["GlobalSettings"], template_of("GlobalSettings"));

    std::map<int64_t, uint32_t> by_id;
    objects_.reserve(records.size());
    for (const Record& record : records) {
        if (record.values().empty() || !record.values()[0].is_number()) continue;
        Object object{static_cast<uint32_t>(objects_.size()),
                      record,
                      record.name(),
                      record.text(2),
                      object_name(record.text(1)),
                      Properties(record, template_of(record.name()))};
        if (!by_id.try_emplace(record.integer(), object.index).second) {
            diagnostics_.warn(codes::kMalformed, at(label("object", object.name), record.line()),
                              "it has the id of an earlier object, and is left out; export the file again");
            continue;
        }
        objects_.push_back(std::move(object));
    }
    connect(by_id);
}

void Document::connect(const std::map<int64_t, uint32_t>& by_id) {
    for (const Record& row : root()["Connections"].children()) {
        const std::string_view type = row.text(0);
        const auto source = by_id.find(row.integer(1));
        if ((type != "OO" && type != "OP") || source == by_id.end()) continue;
        Object& from = objects_[source->second];
        if (row.integer(2) == 0) {
            from.under_root = from.under_root || type == "OO";
        } else if (const auto target = by_id.find(row.integer(2)); target != by_id.end()) {
            const std::string_view property = type == "OP" ? row.text(3) : "";
            objects_[target->second].sources.push_back({&from, property});
            from.targets.push_back({&objects_[target->second], property});
        }
    }
}

std::string Document::object_name(std::string_view stored) const {
    if (tree_.binary) return plain(stored.substr(0, stored.find(std::string_view("\0\1", 2))));
    const size_t colons = stored.find("::");
    return plain(colons == std::string_view::npos ? stored : stored.substr(colons + 2));
}

std::string Document::plain(std::string_view text) const {
    if (text.size() > kMaxNameBytes) {
        fail(codes::kOverLimit, "", fmt::format("a name or path is over {} bytes long; shorten it", kMaxNameBytes));
    }
    return long_text(text);
}

std::string Document::long_text(std::string_view text) const {
    return valid_utf8(input_.text(tree_.binary ? std::string(text) : unescaped(text), diagnostics_));
}

std::vector<const Object*> Document::children(const Object& object, std::string_view kind,
                                              std::string_view subtype) const {
    budget().steps.spend(object.sources.size());
    std::vector<const Object*> found;
    for (const Link& link : object.sources) {
        if (link.property.empty() && link.object->kind == kind &&
            (subtype.empty() || link.object->subtype == subtype)) {
            found.push_back(link.object);
        }
    }
    return found;
}

void Document::warn(Code code, std::string place, std::string message) const {
    diagnostics_.warn(code, at(std::move(place)), std::move(message));
}

void Document::note(Code code, std::string place, std::string message) const {
    diagnostics_.note(code, at(std::move(place)), std::move(message));
}

std::string label(std::string_view noun, std::string_view name) { return fmt::format("{} '{}'", noun, name); }

bool is_sane(double number) { return std::abs(number) <= limits::kMagnitude; }
bool is_sane(Vec3 vector) { return is_sane(vector.x) && is_sane(vector.y) && is_sane(vector.z); }

}  // namespace rigbake::fbx
