// Names that a recipe or a flag gives for things in the asset, kept with their place so that a fault can be shown.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"

namespace rigbake {

class Fields;
struct Field;

struct NameRef {
    std::string name;  ///< Empty if the key was not given.
    Location where;
};

Field& describe_name(Fields& fields, const char* key, NameRef& member, const char* help);
/// A list of names, or one alone.
Field& describe_names(Fields& fields, const char* key, std::vector<NameRef>& member, const char* help);

}  // namespace rigbake
