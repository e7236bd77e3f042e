#pragma once

#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/base/value.h"

namespace rigbake {

/// Text for people. Cells may hold users' names as they are; the printer makes them safe for a terminal.
struct Table {
    std::string title;                 ///< A line above the table. A table may be nothing but this.
    std::vector<std::string> columns;  ///< Headings; a column whose heading starts with '>' is aligned right.
    std::vector<std::vector<std::string>> rows;
};

/// What a command found. Only the caller prints it.
struct Report {
    Value json = Value::object();  ///< With --json, printed together with the diagnostics.
    std::vector<Table> tables;     ///< Printed otherwise.
    std::string verbatim;          ///< If set, printed in place of both: CSV, XML, a schema.
    Diagnostics diagnostics;       ///< They go to stderr, and decide the exit code.

    void add_line(std::string text) { tables.push_back({std::move(text)}); }
};

}  // namespace rigbake
