// JSON Schemas, for editors and linters.
#pragma once

#include <string>

namespace rigbake {

std::string recipe_schema();
std::string manifest_schema();
std::string scenario_schema();

}  // namespace rigbake
