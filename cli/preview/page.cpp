#include "cli/preview/page.h"

#include "formats/base/base64.h"
#include "formats/base/codes/preview.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

// Only a '<' can end a script element or open a comment in it, and in JSON that stands only inside a string.
std::string json_for_script_element(const Value& data) {
    std::string safe;
    for (const char letter : print_json(data)) {
        if (letter == '<') {
            safe += "\\u003c";
        } else {
            safe += letter;
        }
    }
    return safe;
}

}  // namespace

std::optional<std::string> assemble_page(const PageParts& parts, Value data, Diagnostics& diagnostics) {
    if (parts.runtime.empty()) {
        diagnostics.error(codes::kNoPreview, {},
                          "this rigbake was built without its WebAssembly runtime; install clang and lld, and build "
                          "it again");
        return std::nullopt;
    }
    data.set("runtime", to_base64(bytes_of(parts.runtime)));
    Value& shaders = data.set("shaders", Value::object());
    for (const auto& [name, source] : parts.shaders) shaders.set(name, source);

    // Only the template is searched, so a name that looks like a mark stays a name.
    const std::string json = json_for_script_element(data);
    const std::pair<std::string_view, std::string_view> fills[] = {
        {"{{style}}", parts.style}, {"{{data}}", json}, {"{{script}}", parts.script}};
    std::string page;
    std::string_view rest = parts.html;
    for (const auto& [mark, text] : fills) {
        const size_t at = rest.find(mark);
        page.append(rest.substr(0, at)).append(text);
        rest = rest.substr(at + mark.size());
    }
    return page.append(rest);
}

}  // namespace rigbake
