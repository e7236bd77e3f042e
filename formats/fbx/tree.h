// The records of an FBX file, the same for its binary and ASCII forms. Text and arrays stay in the file's bytes, which
// must outlive the tree, and are decoded only when they are asked for.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/fbx/budget.h"
#include "formats/fbx/failure.h"

namespace rigbake::fbx {

/// One value of a record.
struct Datum {
    enum class Kind : uint8_t { kInteger, kReal, kText, kBinaryArray, kTextArray };

    Kind kind = Kind::kInteger;
    uint32_t size = 0;  ///< Of `data`, which for a binary array starts at its type letter.
    union {
        int64_t integer = 0;
        double real;
        const char* data;
    };

    static Datum of_integer(int64_t number);
    static Datum of_real(double number);
    static Datum of_bytes(Kind kind, std::string_view bytes);

    bool is_number() const { return kind == Kind::kInteger || kind == Kind::kReal; }
    std::string_view bytes() const { return is_number() ? std::string_view() : std::string_view(data, size); }
    /// Both give 0 for what is not a number. A real is rounded towards zero, and saturates.
    double as_real() const;
    int64_t as_integer() const;
};

struct Tree {
    /// A record is followed by its descendants.
    struct Entry {
        const char* name = nullptr;
        uint32_t name_size = 0;
        uint32_t first_value = 0, value_count = 0;
        uint32_t end = 0;   ///< The index after its last descendant.
        uint32_t line = 0;  ///< 0 in a binary file.
        mutable bool read = false;
    };

    explicit Tree(Budget& allowed) : budget(allowed) {}

    /// A parser opens a record, adds its values, then its children, and closes it.
    uint32_t open(std::string_view name, uint32_t line, uint32_t depth);
    void add(Datum value);
    void close(uint32_t entry) { entries[entry].end = static_cast<uint32_t>(entries.size()); }

    Budget& budget;
    bool binary = false;
    int64_t version = 0;         ///< 7400 is FBX 7.4.
    std::vector<Entry> entries;  ///< The first holds the file's top-level records.
    std::vector<Datum> values;
};

/// A view of one record, or of none: lookups in a missing record find nothing, so they can be chained.
class Record {
public:
    Record() = default;
    Record(const Tree& tree, uint32_t index) : tree_(&tree), index_(index) {}

    explicit operator bool() const { return tree_ != nullptr; }
    std::string_view name() const;
    uint32_t line() const { return tree_ ? entry().line : 0; }
    std::vector<Record> children() const;
    /// The first child of that name, which thereby counts as read.
    Record operator[](std::string_view child) const;
    /// For a record that was taken from `children`. What is never read is reported as left out.
    void mark_read() const;
    /// Whether it, or anything in it, was read.
    bool was_read() const;

    std::span<const Datum> values() const;
    std::string_view text(size_t index = 0) const;
    double real(size_t index = 0, double fallback = 0) const;
    int64_t integer(size_t index = 0, int64_t fallback = 0) const;

    /// The record's array, or else its plain values, converted.
    std::vector<double> reals() const;
    std::vector<int64_t> integers() const;
    /// The bit patterns of an array of 32-bit floats, which an ASCII file may write as integers.
    std::vector<uint32_t> float_bits() const;
    /// Embedded bytes, which an ASCII file writes in base64.
    Bytes content() const;

private:
    const Tree::Entry& entry() const { return tree_->entries[index_]; }
    template <class Number, class Convert>
    std::vector<Number> numbers(Convert convert) const;

    const Tree* tree_ = nullptr;
    uint32_t index_ = 0;
};

/// Fails unless it is a version of FBX 7.
void require_version(int64_t version);

}  // namespace rigbake::fbx
