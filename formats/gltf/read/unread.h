// The keys of a glTF file that no rule of the schema knows, and that are therefore not carried.
#pragma once

#include <set>

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"

namespace rigbake::gltf {

class UnreadKeys {
public:
    explicit UnreadKeys(const Value& json);

    /// `owner` is the path of the object that has the member, without indices: "meshes.primitives.".
    void add(const std::string& owner, const Member& member);
    /// Names them in one note, but for those that only repeat or describe what is carried.
    void report(const std::string& file, Diagnostics& diagnostics) const;

private:
    std::set<std::string> declared_, paths_;
};

}  // namespace rigbake::gltf
