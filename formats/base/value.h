#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rigbake {

struct Member;

/// A tree with JSON's shapes, which carries recipes in and reports out. Objects keep their order.
/// Reading a value as another kind gives that kind's empty value, so lookups can be chained.
class Value {
public:
    enum class Kind : uint8_t { kNull, kBool, kNumber, kText, kArray, kObject };

    Value();
    Value(bool truth);
    Value(double number);
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Value(Number number) : Value(static_cast<double>(number)) {}
    Value(std::string text);
    Value(std::string_view text);
    Value(const char* text);
    // Out of line, since every user of a tree would otherwise compile its recursive copy and destruction.
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    static Value array(std::initializer_list<Value> items = {});
    static Value object(std::initializer_list<Member> members = {});
    template <class Range>
    static Value array_of(const Range& items) {
        Value result = array();
        for (const auto& item : items) result.push(item);
        return result;
    }

    Kind kind() const { return kind_; }
    bool is_null() const { return kind_ == Kind::kNull; }
    bool is_bool() const { return kind_ == Kind::kBool; }
    bool is_number() const { return kind_ == Kind::kNumber; }
    bool is_text() const { return kind_ == Kind::kText; }
    bool is_array() const { return kind_ == Kind::kArray; }
    bool is_object() const { return kind_ == Kind::kObject; }

    bool truth() const { return is_bool() && number_ != 0; }
    double number(double fallback = 0) const { return is_number() ? number_ : fallback; }
    const std::string& text() const;
    const std::vector<Value>& items() const;
    const std::vector<Member>& members() const;

    /// A null value if there is no such member or item. Members are searched in order.
    const Value& operator[](std::string_view key) const;
    const Value& operator[](size_t index) const;
    bool contains(std::string_view key) const;

    /// These make a null value an array or an object. `set` replaces; `append` does not look for the key.
    Value& push(Value item);
    Value& set(std::string_view key, Value value);
    Value& append(std::string key, Value value);
    /// The member, added as null if it is not there.
    Value& member(std::string_view key);
    void erase(std::string_view key);
    /// Lays `overlay` on top: objects merge key by key, and anything else replaces.
    void merge(const Value& overlay);

    /// The line of the text that it was read from, or 0. It takes no part in comparisons.
    uint32_t line() const { return line_; }
    void set_line(uint32_t line) { line_ = line; }

    bool operator==(const Value& other) const;

private:
    struct Contents;
    Contents& become(Kind kind);

    Kind kind_ = Kind::kNull;
    uint32_t line_ = 0;
    double number_ = 0;
    Contents* contents_ = nullptr;  ///< Owned; set for text, arrays and objects.
};

struct Member {
    std::string key;
    Value value;
    bool operator==(const Member&) const = default;
};

}  // namespace rigbake
