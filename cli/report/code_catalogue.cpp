#include "cli/report/code_catalogue.h"

#include <algorithm>
#include <vector>

#include "formats/base/code.h"

namespace rigbake {
namespace {

constexpr std::string_view kCatalogueOpening = R"(# Diagnostic codes

Every error, warning and note ends with one of these codes. Messages may be reworded between releases; codes are kept.
[validate.md](validate.md) shows how to allow or deny one.

This page is the output of `rigbake validate --list-codes`. To change it, edit `formats/base/codes/`.

| Code | Meaning and cure |
|---|---|
)";

}  // namespace

Value code_catalogue_json() {
    std::vector<Code> sorted(all_codes().begin(), all_codes().end());
    std::sort(sorted.begin(), sorted.end(), [](const Code& a, const Code& b) { return a.name < b.name; });
    Value list = Value::array();
    for (const Code& code : sorted) list.push(Value::object({{"code", code.name}, {"meaning", code.meaning}}));
    return list;
}

std::string code_catalogue_page() {
    std::string page(kCatalogueOpening);
    const Value catalogue = code_catalogue_json();
    for (const Value& entry : catalogue.items()) {
        page += "| `" + entry["code"].text() + "` | ";
        for (const char c : entry["meaning"].text()) page += c == '|' ? "\\|" : std::string(1, c);
        page += " |\n";
    }
    return page;
}

}  // namespace rigbake
