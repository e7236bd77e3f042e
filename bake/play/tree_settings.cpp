#include "bake/play/tree_settings.h"

#include "bake/rig/one_or_many.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/runtime/src/play/layout.h"

namespace rigbake {
namespace {

// Parameters are floats in the runtime.
constexpr double kLargestParameter = 1e15;

bool is_parameter_value(const Value& value) { return std::abs(value.number(NAN)) <= kLargestParameter; }

Value schema_of_types(std::initializer_list<Value> types) { return Value::object({{"type", Value::array(types)}}); }

bool read_tree_parameters(const Value& value, const Cursor& at, std::vector<TreeParameter>& parameters) {
    if (!value.is_object()) return at.expected(value, R"(an object such as {"speed": 0, "jump": "trigger"})");
    bool ok = true;
    for (const Member& entry : value.members()) {
        const Cursor place = at.member(entry.key);
        const bool trigger = entry.value.text() == "trigger";
        if (!trigger && !entry.value.is_bool() && !is_parameter_value(entry.value)) {
            ok = place.expected(entry.value, "a number to start from, true, false or 'trigger'");
        }
        std::erase_if(parameters, [&](const TreeParameter& parameter) { return parameter.name == entry.key; });
        parameters.push_back(
            {entry.key, place.location(entry.value), entry.value.number(entry.value.truth()), trigger});
    }
    return ok;
}

void describe_control(Fields& fields, const char* key, TreeControl& control, const char* help, double most) {
    Value schema = schema_of_types({"number", "string"});
    schema.set("default", control.value);
    fields.custom(key, help, schema, [&control, most](const Value& value, const Cursor& at) {
        control = {{value.text(), at.location(value)}, value.number(-1)};
        return !control.parameter.name.empty() || (control.value >= 0 && control.value <= most) ||
               at.expected(value, "a parameter's name, or a number from 0 to " + std::to_string(std::lround(most)));
    });
}

// "speed > 0.5", "grounded" or "!grounded".
bool read_condition(const Value& value, const Cursor& at, TreeCondition& condition) {
    namespace layout = rbk::layout;
    constexpr std::pair<std::string_view, layout::Comparison> kOperators[] = {
        {"==", layout::kEqual},          {"!=", layout::kNotEqual}, {"<=", layout::kLessOrEqual},
        {">=", layout::kGreaterOrEqual}, {"<", layout::kLess},      {">", layout::kGreater}};
    const std::string_view text = trimmed(value.text());
    const bool negated = text.starts_with('!');
    std::string_view name = text.substr(negated ? 1 : 0);
    std::optional<double> number = 0;
    condition.comparison = negated ? layout::kEqual : layout::kNotEqual;
    for (const auto& [spelling, comparison] : kOperators) {
        const size_t found = text.find(spelling);
        if (found == std::string_view::npos) continue;
        name = text.substr(0, found);
        number = parse_number(trimmed(text.substr(found + spelling.size())));
        condition.comparison = comparison;
        break;
    }
    condition.parameter = {std::string(trimmed(name)), at.location(value)};
    condition.value = number.value_or(NAN);
    return (is_parameter_value(condition.value) && !condition.parameter.name.empty()) ||
           at.expected(value, "a condition such as 'speed > 0.5', 'grounded' or '!grounded', or a list of them");
}

void describe_machine(Fields& fields, TreeLayer& layer) {
    fields.named("states", layer.states, "What can play, by name; the first plays at the start").required();
    fields.list("transitions", layer.transitions, "When one state gives way to another; the first that applies wins");
}

}  // namespace

void describe(Fields& fields, TreeInput& input) {
    describe_name(fields, "play", input.play, "A clip or a blend").required();
    const auto read_place = [](const Value& value, const Cursor& at, double& place) {
        place = value.number();
        return is_parameter_value(value) || at.expected(value, "a number, or a list of two");
    };
    fields.custom(
        "at",
        "The value of the parameter, or of the two, at which it plays alone; optional if the blend is directional",
        schema_of_types({"number", "array"}), one_or_many(input.at, read_place));
    fields.number("speed", input.speed, "How fast a clip plays", {1e-3, 1e3});
    fields.boolean("sync", input.sync, "Whether a clip is kept in step with the others");
}

void describe(Fields& fields, TreeBlend& blend) {
    describe_names(fields, "by", blend.by, "The parameter that chooses among the inputs, or two for a plane")
        .required();
    fields.list("inputs", blend.inputs, "What is blended").required();
    fields.boolean("directional", blend.directional,
                   "The parameters are a velocity along X and Z, at which the character then travels");
}

void describe(Fields& fields, TreeState& state) {
    describe_name(fields, "play", state.play, "A clip or a blend; without it the layers beneath show");
    fields.choice("wrap", state.wrap, "What happens at its end; it loops if all its clips are loops",
                  {"clamp", "loop", "ping_pong"});
    describe_control(fields, "speed", state.speed, "How fast it plays: a number or a parameter", 1e3);
}

void describe(Fields& fields, TreeTransition& transition) {
    describe_names(fields, "from", transition.from, "The states that it leaves; by default any other");
    describe_name(fields, "to", transition.to, "The state that it enters").required();
    fields.custom("when", "Conditions that must all hold, such as 'speed > 0.5'", schema_of_types({"string", "array"}),
                  one_or_many(transition.when, read_condition));
    fields.number("after", transition.after_laps, "How much of the old state must have played: 1 is all of it",
                  {0, 1e6});
    fields.number("fade", transition.fade_seconds, "The length of the cross-fade, in seconds",
                  {0, limits::kClipSeconds});
    fields.choice("ease", transition.ease, "The shape of the cross-fade", {"smooth", "linear", "in", "out"});
    fields.boolean("sync", transition.sync, "Start the new state in step with the old");
}

void describe(Fields& fields, TreeLayer& layer) {
    describe_name(fields, "mask", layer.mask, "The mask that limits it to some joints");
    describe_control(fields, "weight", layer.weight, "How much it counts, from 0 to 1: a number or a parameter", 1);
    describe_machine(fields, layer);
}

void describe(Fields& fields, TreeSettings& tree) {
    fields.custom(
        "parameters", "The first value of each parameter, or 'trigger' for one that a transition resets",
        Value::object({{"type", "object"}, {"additionalProperties", schema_of_types({"number", "boolean", "string"})}}),
        [&tree](const Value& value, const Cursor& at) { return read_tree_parameters(value, at, tree.parameters); });
    fields.named("blends", tree.blends, "Blends along one parameter or across two, by name");
    describe_machine(fields, tree.base);
    fields.named("layers", tree.layers, "Further sets of states, each laid over those before it");
}

}  // namespace rigbake
