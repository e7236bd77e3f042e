#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rigbake {

class Fields;
struct Cursor;
struct Field;
struct Member;

enum class UpAxis : uint8_t { kY, kZ };

enum class RetargetMode : uint8_t { kAuto, kAlways, kNever };

struct NamePair {
    std::string from, to;
};

/// How to read an input. Set for the whole asset, and again for any one input.
struct InputSettings {
    std::optional<double> metres_per_unit;
    std::optional<UpAxis> up;
    std::optional<bool> keep_hidden, tidy_names;
    std::string encoding;  ///< Empty unless it was given.
    std::vector<NamePair> joint_names;
    std::optional<RetargetMode> retarget;  ///< kAuto unless it was given.
    std::vector<NamePair> roles;           ///< From a role to a joint.
};

void describe(Fields& fields, InputSettings& settings);

struct PruneSettings {
    bool prune_joints = false;
    std::vector<std::string> keep_joints;
};

void describe(Fields& fields, PruneSettings& settings);

/// A setting that is an object of texts, each of which `read_entry` takes.
Field& describe_text_map(Fields& fields, const char* key, const char* help,
                         std::function<bool(const Member&, const Cursor&)> read_entry);
Field& describe_name_pairs(Fields& fields, const char* key, std::vector<NamePair>& pairs, const char* help);

}  // namespace rigbake
