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
    const std::string stem = without_numbers(name).back();
    const size_t dash = stem.rfind('-');
    if (dash == std::string::npos) return std::nullopt;
    const std::string suffix = lower_case(stem.substr(dash + 1));
    NameRole role{.plain = stem.substr(0, dash) + name.substr(stem.size())};
    role.hidden = suffix == "colonly" || suffix == "convcolonly";
    role.dynamic = suffix == "rigid";
    if (suffix == "convcol" || suffix == "convcolonly") role.shape = ShapeKind::kHull;
    if (role.hidden || role.dynamic || suffix == "col" || suffix == "convcol") return role;
    return std::nullopt;
}

}  // namespace rigbake::physics
