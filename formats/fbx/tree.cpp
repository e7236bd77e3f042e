#include "formats/fbx/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/base/base64.h"
#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/fbx/ascii.h"
#include "formats/fbx/binary.h"

namespace rigbake::fbx {

namespace {

// Copying is most of the cost of a huge tree, and growing fourfold copies a third as much as doubling.
template <class T>
void make_room(std::vector<T>& list, size_t first_capacity) {
    if (list.size() == list.capacity()) list.reserve(std::max(first_capacity, 4 * list.size()));
}

}  // namespace

Datum Datum::of_integer(int64_t number) {
    Datum datum;
    datum.integer = number;
    return datum;
}

Datum Datum::of_real(double number) {
    Datum datum;
    datum.kind = Kind::kReal;
    datum.real = number;
    return datum;
}

Datum Datum::of_bytes(Kind kind, std::string_view bytes) {
    Datum datum;
    datum.kind = kind;
    datum.size = static_cast<uint32_t>(bytes.size());
    datum.data = bytes.data();
    return datum;
}

double Datum::as_real() const {
    return kind == Kind::kReal ? real : kind == Kind::kInteger ? static_cast<double>(integer) : 0;
}

int64_t Datum::as_integer() const {
    if (kind == Kind::kInteger) return integer;
    return kind != Kind::kReal || std::isnan(real) ? 0 : static_cast<int64_t>(std::clamp(real, -0x1p62, 0x1p62));
}

uint32_t Tree::open(std::string_view name, uint32_t line, uint32_t depth) {
    if (depth > limits::kNesting) {
        fail(codes::kOverLimit, "",
             fmt::format("records are nested more than {} deep; export the file again", limits::kNesting), line);
    }
    budget.records.spend(1);
    // Both first capacities grow to exactly their limits.
    make_room(entries, 128);
    entries.push_back(
        {name.data(), static_cast<uint32_t>(name.size()), static_cast<uint32_t>(values.size()), 0, 0, line});
    return static_cast<uint32_t>(entries.size() - 1);
}

void Tree::add(Datum value) {
    budget.values.spend(1);
    make_room(values, 256);
    values.push_back(value);
    ++entries.back().value_count;
}

std::string_view Record::name() const { return tree_ ? std::string_view(entry().name, entry().name_size) : ""; }

std::vector<Record> Record::children() const {
    std::vector<Record> found;
    if (!tree_) return found;
    for (uint32_t i = index_ + 1; i < entry().end; i = tree_->entries[i].end) found.emplace_back(*tree_, i);
    tree_->budget.steps.spend(found.size());
    return found;
}

Record Record::operator[](std::string_view child) const {
    if (!tree_) return {};
    for (uint32_t i = index_ + 1; i < entry().end; i = tree_->entries[i].end) {
        tree_->budget.steps.spend(1);
        if (const Record record(*tree_, i); record.name() == child) return record.mark_read(), record;
    }
    return {};
}

void Record::mark_read() const {
    // Every object's list of properties is opened, whether or not any is wanted.
    if (tree_ && name() != "Properties70") entry().read = true;
}

bool Record::was_read() const {
    return tree_ &&
           std::any_of(&entry(), tree_->entries.data() + entry().end, [](const auto& one) { return one.read; });
}

std::span<const Datum> Record::values() const {
    if (!tree_) return {};
    return std::span(tree_->values).subspan(entry().first_value, entry().value_count);
}

std::string_view Record::text(size_t index) const {
    const std::span<const Datum> all = values();
    return index < all.size() && all[index].kind == Datum::Kind::kText ? all[index].bytes() : "";
}

double Record::real(size_t index, double fallback) const {
    const std::span<const Datum> all = values();
    return index < all.size() && all[index].is_number() ? all[index].as_real() : fallback;
}

int64_t Record::integer(size_t index, int64_t fallback) const {
    const std::span<const Datum> all = values();
    return index < all.size() && all[index].is_number() ? all[index].as_integer() : fallback;
}

template <class Number, class Convert>
std::vector<Number> Record::numbers(Convert convert) const {
    std::vector<Number> result;
    for (const Datum& value : values()) {
        if (value.kind == Datum::Kind::kBinaryArray) {
            const BinaryArray array(value, name(), tree_->budget);
            if (result.empty()) result.reserve(array.size());
            for (size_t i = 0; i < array.size(); ++i) result.push_back(convert(array[i]));
        } else if (value.kind == Datum::Kind::kTextArray) {
            std::string_view rest = value.bytes();
            tree_->budget.steps.spend(rest.size());
            while (const std::optional<Datum> number = take_array_number(rest, *this)) {
                tree_->budget.array_bytes.spend(sizeof(double));
                result.push_back(convert(*number));
            }
        } else {
            tree_->budget.array_bytes.spend(sizeof(double));
            result.push_back(convert(value));
        }
    }
    return result;
}

std::vector<double> Record::reals() const {
    return numbers<double>([](const Datum& value) { return value.as_real(); });
}

std::vector<int64_t> Record::integers() const {
    return numbers<int64_t>([](const Datum& value) { return value.as_integer(); });
}

std::vector<uint32_t> Record::float_bits() const {
    if (values().empty()) return {};
    if (values()[0].kind == Datum::Kind::kBinaryArray) {
        const BinaryArray array(values()[0], name(), tree_->budget);
        if (array.holds_floats()) {
            std::vector<uint32_t> bits(array.size());
            for (size_t i = 0; i < bits.size(); ++i) bits[i] = array.bits(i);
            return bits;
        }
    }
    constexpr int64_t kFirstVersionWithPatterns = 7200;
    const bool patterns = tree_->binary || tree_->version >= kFirstVersionWithPatterns;
    return numbers<uint32_t>([patterns](const Datum& value) {
        return patterns && value.kind == Datum::Kind::kInteger
                   ? static_cast<uint32_t>(value.integer)
                   : std::bit_cast<uint32_t>(static_cast<float>(value.as_real()));
    });
}

Bytes Record::content() const {
    std::string joined;
    for (size_t i = 0; i < values().size(); ++i) {
        tree_->budget.mesh_bytes.spend(text(i).size() + 1);
        joined += text(i);
    }
    if (joined.empty() || tree_->binary) return {joined.begin(), joined.end()};
    std::optional<Bytes> bytes = from_base64(joined);
    if (!bytes) fail(codes::kMalformed, "", "an embedded file is not valid base64; export the file again", line());
    return std::move(*bytes);
}

void require_version(int64_t version) {
    if (version >= 7000 && version < 8000) return;
    fail(codes::kUnsupportedFormat, "",
         fmt::format("this is FBX {}.{}, and only FBX 7 is read; export it as FBX 2011 to 2020, or convert it with "
                     "Autodesk's FBX Converter",
                     version / 1000, version / 100 % 10));
}

}  // namespace rigbake::fbx
