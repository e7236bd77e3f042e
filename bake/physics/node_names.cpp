#include "bake/physics/node_names.h"

#include "formats/base/text.h"

namespace rigbake::physics {
namespace {

/// The name, then what is left as each trailing "_01" or ".001" is taken off.
std::vector<std::string> without_numbers(std::string name) {
    std::vector<std::string> names;
    while (true) {
        names.push_back(name);
        const size_t mark = name.find_last_not_of("0123456789");
        if (mark == std::string::npos || mark + 1 == name.size() || (name[mark] != '_' && name[mark] != '.')) break;
        name.resize(mark);
    }
    return names;
}

}  // namespace

std::optional<NameRole> role_of_name(const std::string& name) {
    constexpr std::pair<std::string_view, ShapeKind> kPrefixes[] = {{"ubx_", ShapeKind::kBox},
                                                                    {"usp_", ShapeKind::kSphere},
                                                                    {"ucp_", ShapeKind::kCapsule},
                                                                    {"ucx_", ShapeKind::kHull}};
    for (const auto& [prefix, shape] : kPrefixes) {
        if (!lower_case(name).starts_with(prefix)) continue;
        return NameRole{
            .shape = shape, .hidden = true, .plain = name, .owners = without_numbers(name.substr(prefix.size()))};
    }
    // As Godot reads them: after a '$' anywhere, or after '-' or '_' at the end, which numbers may follow.
    const std::string lower = lower_case(name);
    const std::string stem = lower.substr(0, lower.find_last_not_of("0123456789._ ") + 1);
    for (const std::string hint : {"convcolonly", "convcol", "colonly", "col", "rigid"}) {
        const bool at_end = stem.ends_with('-' + hint) || stem.ends_with('_' + hint);
        const size_t mark = at_end ? stem.size() - hint.size() - 1 : lower.find('$' + hint);
        if (mark == std::string::npos) continue;
        return NameRole{.shape = hint.starts_with("conv") ? ShapeKind::kHull : ShapeKind::kMesh,
                        .hidden = hint.ends_with("only"),
                        .dynamic = hint == "rigid",
                        .needs_mesh = name[mark] == '_',
                        .plain = name.substr(0, mark) + name.substr(mark + 1 + hint.size())};
    }
    return std::nullopt;
}

}  // namespace rigbake::physics
