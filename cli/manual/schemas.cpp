#include "cli/manual/schemas.h"

#include "bake/simulate/scenario.h"
#include "cli/asset/recipe.h"
#include "cli/batch/manifest.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

std::string print_schema(const char* title, const Value& body) {
    Value schema = Value::object({{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}});
    schema.merge(body);
    return print_json(schema, 1) + '\n';
}

// Replaces each copy of a recipe key's schema by a reference to the one under "definitions".
void share_settings(Value& layer, Value& definitions) {
    for (const Member& setting : schema_of<Recipe>()["properties"].members()) {
        if (layer["properties"][setting.key] != setting.value) continue;
        definitions.set(setting.key, setting.value);
        layer.member("properties").set(setting.key, Value::object({{"$ref", "#/definitions/" + setting.key}}));
    }
}

}  // namespace

std::string recipe_schema() { return print_schema("rigbake recipe", schema_of<Recipe>()); }

std::string manifest_schema() {
    Value schema = schema_of<Manifest>(), definitions;
    Value& keys = schema.member("properties");
    share_settings(keys.member("defaults"), definitions);
    share_settings(keys.member("profiles").member("additionalProperties"), definitions);
    share_settings(keys.member("assets").member("items"), definitions);
    share_settings(keys.member("overrides").member("items"), definitions);
    schema.set("definitions", std::move(definitions));
    return print_schema("rigbake manifest", schema);
}

std::string scenario_schema() { return print_schema("rigbake scenario", schema_of<simulate::Scenario>()); }

}  // namespace rigbake
