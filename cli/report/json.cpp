#include "cli/report/json.h"

#include <algorithm>

#include "formats/json/document.h"

namespace rigbake {

Value diagnostics_json(const Diagnostics& diagnostics) {
    Value list = Value::array();
    for (const Diagnostic& each : diagnostics.all()) {
        list.push(Value::object({{"severity", severity_name(each.severity)},
                                 {"code", each.code.name},
                                 {"message", each.message},
                                 {"file", each.where.file},
                                 {"place", each.where.place},
                                 {"line", each.where.line},
                                 {"count", each.count}}));
    }
    return list;
}

std::optional<Diagnostics> diagnostics_from_json(const Value& list) {
    Diagnostics diagnostics;
    const std::span<const Code> known = all_codes();
    for (const Value& item : list.items()) {
        const auto code = std::find(known.begin(), known.end(), Code{item["code"].text()});
        const double line = item["line"].number(-1), count = item["count"].number();
        if (code == known.end() || line < 0 || line > UINT32_MAX || count < 1 || count > 0x1p53) return std::nullopt;
        const std::string& severity = item["severity"].text();
        diagnostics.add({severity == "note"      ? Severity::kNote
                         : severity == "warning" ? Severity::kWarning
                                                 : Severity::kError,
                         *code,
                         {item["file"].text(), item["place"].text(), static_cast<uint32_t>(line)},
                         item["message"].text(),
                         static_cast<uint64_t>(count)});
    }
    return list.is_array() ? std::optional(diagnostics) : std::nullopt;
}

std::string format_json(Report report) {
    report.json.set("diagnostics", diagnostics_json(report.diagnostics));
    return print_json(report.json) + '\n';
}

}  // namespace rigbake
