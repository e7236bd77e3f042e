#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rigbake {

class Fields;

enum class UpAxis : uint8_t { kY, kZ };

struct NamePair {
    std::string from, to;
};

/// How to read an input. Set for the whole asset, and again for any one input.
struct InputSettings {
    std::optional<double> metres_per_unit;
    std::optional<UpAxis> up;
    std::vector<NamePair> joint_names;
};

/// Which clips go into the asset. Cuts come first, then new names, then the two lists.
struct ClipSelection {
    struct Bound {
        double value = 0;
        bool in_seconds = false;  ///< Otherwise in frames from the clip's start.
    };
    struct Cut {
        std::string name, source;
        Bound first, last;
    };

    std::vector<Cut> cuts;
    std::vector<NamePair> renames;
    std::vector<std::string> only, skip;
};

void describe(Fields& fields, InputSettings& settings);
void describe(Fields& fields, ClipSelection& settings);

}  // namespace rigbake
