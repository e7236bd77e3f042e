#include "bake/play/settings.h"

#include "formats/base/fields.h"

namespace rigbake {
namespace {

Value object_of_schema(Value each) {
    return Value::object({{"type", "object"}, {"additionalProperties", std::move(each)}});
}

bool read_mask(const Member& entry, const Cursor& at, std::vector<MaskSettings>& masks) {
    if (entry.value.members().empty()) return at.expected(entry.value, R"(joints with weights, such as {"spine": 1})");
    std::erase_if(masks, [&](const MaskSettings& mask) { return mask.name == entry.key; });
    MaskSettings& mask = masks.emplace_back(MaskSettings{entry.key});
    bool ok = true;
    for (const Member& joint : entry.value.members()) {
        const double weight = joint.value.number(-1);
        if (weight < 0 || weight > 1) ok = at.member(joint.key).expected(joint.value, "a weight from 0 to 1");
        mask.joints.push_back({{joint.key, at.location(joint.value)}, weight});
    }
    return ok;
}

}  // namespace

void describe(Fields& fields, PlaySettings& settings) {
    const Value weight = Value::object({{"type", "number"}, {"minimum", 0}, {"maximum", 1}});
    fields.custom("masks", R"(Weights for joints and all below them: {"upper": {"spine": 1}})",
                  object_of_schema(object_of_schema(weight)), [&settings](const Value& value, const Cursor& at) {
                      if (!value.is_object()) return at.expected(value, "an object with a key for each mask");
                      bool ok = true;
                      for (const Member& entry : value.members()) {
                          ok = read_mask(entry, at.member(entry.key), settings.masks) && ok;
                      }
                      return ok;
                  });
    fields
        .texts("library", settings.library_files,
               "A file of clips that play on this asset, and that its trees may name")
        .shown_as("FILE");
    fields.named("trees", settings.trees, "Blend trees and their states, by name");
}

}  // namespace rigbake
