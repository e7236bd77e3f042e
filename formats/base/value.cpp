#include "formats/base/value.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace rigbake {

struct Value::Contents {
    std::string text;
    std::vector<Value> items;
    std::vector<Member> members;
};

namespace {

template <class T>
const T& empty_one() {
    static const T kEmpty;
    return kEmpty;
}

template <class Members>
auto find_member(Members& members, std::string_view key) {
    return std::find_if(members.begin(), members.end(), [&](const Member& member) { return member.key == key; });
}

}  // namespace

Value::Value() = default;
Value::Value(bool truth) : kind_(Kind::kBool), number_(truth) {}
Value::Value(double number) : kind_(Kind::kNumber), number_(number) {}
Value::Value(std::string text) { become(Kind::kText).text = std::move(text); }
Value::Value(std::string_view text) : Value(std::string(text)) {}
Value::Value(const char* text) : Value(std::string(text)) {}
Value::~Value() { delete contents_; }

Value::Value(const Value& other)
    : kind_(other.kind_),
      line_(other.line_),
      number_(other.number_),
      contents_(other.contents_ ? new Contents(*other.contents_) : nullptr) {}

Value::Value(Value&& other) noexcept
    : kind_(std::exchange(other.kind_, Kind::kNull)),
      line_(other.line_),
      number_(other.number_),
      contents_(std::exchange(other.contents_, nullptr)) {}

Value& Value::operator=(const Value& other) {
    if (this != &other) *this = Value(other);
    return *this;
}

Value& Value::operator=(Value&& other) noexcept {
    Value taken(std::move(other));  // `other` may be a part of this tree
    kind_ = taken.kind_;
    line_ = taken.line_;
    number_ = taken.number_;
    std::swap(contents_, taken.contents_);
    return *this;
}

Value::Contents& Value::become(Kind kind) {
    assert(kind_ == kind || is_null());
    kind_ = kind;
    if (!contents_) contents_ = new Contents;
    return *contents_;
}

Value Value::array(std::initializer_list<Value> items) {
    Value result;
    result.become(Kind::kArray).items = items;
    return result;
}

Value Value::object(std::initializer_list<Member> members) {
    Value result;
    result.become(Kind::kObject).members = members;
    return result;
}

const std::string& Value::text() const { return (contents_ ? *contents_ : empty_one<Contents>()).text; }
const std::vector<Value>& Value::items() const { return (contents_ ? *contents_ : empty_one<Contents>()).items; }
const std::vector<Member>& Value::members() const { return (contents_ ? *contents_ : empty_one<Contents>()).members; }

const Value& Value::operator[](std::string_view key) const {
    const auto found = find_member(members(), key);
    return found == members().end() ? empty_one<Value>() : found->value;
}

const Value& Value::operator[](size_t index) const {
    return index < items().size() ? items()[index] : empty_one<Value>();
}

bool Value::contains(std::string_view key) const { return find_member(members(), key) != members().end(); }

Value& Value::push(Value item) { return become(Kind::kArray).items.emplace_back(std::move(item)); }
Value& Value::set(std::string_view key, Value value) { return member(key) = std::move(value); }

Value& Value::append(std::string key, Value value) {
    return become(Kind::kObject).members.emplace_back(Member{std::move(key), std::move(value)}).value;
}

Value& Value::member(std::string_view key) {
    std::vector<Member>& all = become(Kind::kObject).members;
    const auto found = find_member(all, key);
    return found == all.end() ? append(std::string(key), {}) : found->value;
}

void Value::erase(std::string_view key) {
    if (is_object()) std::erase_if(contents_->members, [&](const Member& entry) { return entry.key == key; });
}

void Value::merge(const Value& overlay) {
    if (!is_object() || !overlay.is_object()) {
        *this = overlay;
        return;
    }
    for (const Member& entry : overlay.members()) member(entry.key).merge(entry.value);
}

bool Value::operator==(const Value& other) const {
    return kind_ == other.kind_ && number_ == other.number_ && text() == other.text() && items() == other.items() &&
           members() == other.members();
}

}  // namespace rigbake
