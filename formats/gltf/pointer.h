// JSON pointers (RFC 6901), without their first slash.
#pragma once

#include <algorithm>

#include "formats/base/text.h"
#include "formats/base/value.h"

namespace rigbake::gltf {

/// The keys that a pointer names, outermost first.
inline std::vector<std::string> pointer_keys(std::string_view pointer) {
    std::vector<std::string> keys(1);
    for (size_t i = 0; i < pointer.size(); ++i) {
        if (pointer[i] == '/') {
            keys.emplace_back();
        } else if (pointer.substr(i, 2) == "~0" || pointer.substr(i, 2) == "~1") {
            keys.back() += pointer[++i] == '0' ? '~' : '/';
        } else {
            keys.back() += pointer[i];
        }
    }
    return keys;
}

/// A null value if there is nothing there.
inline const Value& follow_pointer(const Value& root, std::string_view pointer) {
    const Value* at = &root;
    for (const std::string& key : pointer_keys(pointer)) {
        const auto item = static_cast<size_t>(std::clamp(parse_number(key).value_or(1e9), 0.0, 1e9));
        at = at->is_array() ? &(*at)[item] : &(*at)[key];
    }
    return *at;
}

}  // namespace rigbake::gltf
