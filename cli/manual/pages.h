// The reference to every command and flag, in two forms.
#pragma once

#include <string>

namespace rigbake {

std::string man_page();
/// docs/commands.md.
std::string markdown_reference();

}  // namespace rigbake
