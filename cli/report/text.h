// Reports for people.
#pragma once

#include <span>

#include "cli/report/report.h"
#include "cli/system/terminal.h"

namespace rigbake {

std::string format_tables(std::span<const Table> tables);
/// RFC 4180, with the headings first.
std::string format_csv(const Table& table);

}  // namespace rigbake
