#include "formats/fbx/binary.h"

#include <fmt/format.h>
#include <zlib.h>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::fbx {
namespace {

constexpr std::string_view kBinaryMagic = "Kaydara FBX Binary";
constexpr size_t kByteOrderOffset = 22;
constexpr int64_t kFirstWideVersion = 7500;
// No deflate stream expands by more than this.
constexpr uint64_t kMaxDeflateRatio = 1032;

// 0 for a letter that is no array type.
size_t element_size(char type) {
    switch (type) {
        case 'b':
        case 'c': return 1;
        case 'f':
        case 'i': return 4;
        case 'd':
        case 'l': return 8;
        default: return 0;
    }
}

template <class T>
T element_at(const Bytes& bytes, size_t index) {
    T value;
    std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
    return value;
}

class BinaryParser {
public:
    BinaryParser(ByteSpan file, Tree& tree) : file_(file), reader_(file), tree_(tree) {}

    void parse() {
        reader_.take(kByteOrderOffset);
        const bool big_endian = reader_.read<uint8_t>() == 1;
        tree_.version = reader_.read<uint32_t>();
        if (!reader_.ok()) cut_short();
        if (big_endian) {
            fail(codes::kUnsupportedFormat, "", "big-endian FBX is not read; export it again, or convert it to ASCII");
        }
        if (tree_.version > UINT16_MAX) {
            fail(codes::kMalformed, fmt::format("byte {}", kByteOrderOffset + 1),
                 "the version is garbled, as it is after saving a binary FBX as text; copy or export the file again");
        }
        require_version(tree_.version);
        const uint32_t root = tree_.open("", 0, 0);
        while (parse_record(file_.size(), 1)) {
        }
        tree_.close(root);
    }

private:
    [[noreturn]] void cut_short() const {
        fail(codes::kTruncated, fmt::format("byte {}", file_.size()),
             "the file ends in the middle of its records; copy or export it again");
    }

    [[noreturn]] void broken(std::string_view fault) const {
        fail(codes::kMalformed, fmt::format("byte {}", record_start_), fmt::format("{}; export the file again", fault));
    }

    uint64_t read_size() {
        return tree_.version >= kFirstWideVersion ? reader_.read<uint64_t>() : reader_.read<uint32_t>();
    }

    // Returns false at the empty record that ends a list.
    bool parse_record(uint64_t parent_end, uint32_t depth) {
        record_start_ = reader_.offset();
        const uint64_t end = read_size();
        const uint64_t count = read_size();
        const uint64_t value_bytes = read_size();
        const std::string_view name = as_text(reader_.take(reader_.read<uint8_t>()));
        if (!reader_.ok() || (depth == 1 && end > file_.size())) cut_short();
        if (end == 0) {
            if (count != 0 || !name.empty()) broken("a record has no end");
            return false;
        }
        if (end > parent_end || end < reader_.offset() || value_bytes > end - reader_.offset()) {
            broken("a record does not fit in the one that holds it");
        }
        const uint32_t entry = tree_.open(name, 0, depth);
        const ByteSpan values = reader_.take(value_bytes);
        ByteReader from(values);
        for (uint64_t i = 0; i < count; ++i) {
            tree_.add(parse_value(from, values));
            if (!from.ok()) broken("a value runs past the end of its record");
        }
        while (reader_.offset() < end && parse_record(end, depth + 1)) {
        }
        if (reader_.offset() > end) broken("a list of records runs past its end");
        reader_.take(end - reader_.offset());
        tree_.close(entry);
        return true;
    }

    Datum parse_value(ByteReader& from, ByteSpan values) {
        const size_t start = from.offset();
        const char type = from.read<char>();
        switch (type) {
            case 'B':
            case 'C':
            case 'Z': return Datum::of_integer(from.read<uint8_t>());
            case 'Y': return Datum::of_integer(from.read<int16_t>());
            case 'I': return Datum::of_integer(from.read<int32_t>());
            case 'L': return Datum::of_integer(from.read<int64_t>());
            case 'F': return Datum::of_real(from.read<float>());
            case 'D': return Datum::of_real(from.read<double>());
            case 'R':
            case 'S': return Datum::of_bytes(Datum::Kind::kText, as_text(from.take(from.read<uint32_t>())));
            default: skip_array(from, type);
        }
        return Datum::of_bytes(Datum::Kind::kBinaryArray, as_text(values.subspan(start, from.offset() - start)));
    }

    void skip_array(ByteReader& from, char type) {
        if (element_size(type) == 0) broken("a value is missing, or of no known type");
        const uint64_t count = from.read<uint32_t>();
        const uint32_t encoding = from.read<uint32_t>();
        const uint64_t stored = from.take(from.read<uint32_t>()).size();
        if (!from.ok()) return;
        // The whole file is judged here, before anything is decompressed.
        declared_bytes_ += count * sizeof(double);
        tree_.budget.array_bytes.require(declared_bytes_);
        const uint64_t size = count * element_size(type);
        if (encoding > 1) broken("an array has an unknown encoding");
        if (encoding == 0 ? size != stored : size > stored * kMaxDeflateRatio) {
            broken("an array's length does not match its bytes");
        }
    }

    ByteSpan file_;
    ByteReader reader_;
    Tree& tree_;
    size_t record_start_ = 0;
    uint64_t declared_bytes_ = 0;
};

}  // namespace

bool is_binary(ByteSpan file) { return as_text(file).starts_with(kBinaryMagic); }

void parse_binary(ByteSpan file, Tree& tree) {
    tree.binary = true;
    BinaryParser(file, tree).parse();
}

BinaryArray::BinaryArray(const Datum& array, std::string_view name, Budget& budget) {
    ByteReader reader(bytes_of(array.bytes()));
    type_ = reader.read<char>();
    count_ = reader.read<uint32_t>();
    const bool deflated = reader.read<uint32_t>() == 1;
    const ByteSpan stored = reader.take(reader.read<uint32_t>());
    budget.array_bytes.spend(count_ * sizeof(double));
    if (!deflated || count_ == 0) {
        bytes_.assign(stored.begin(), stored.end());
        return;
    }
    bytes_.resize(count_ * element_size(type_));
    uLongf size = bytes_.size();
    if (uncompress(bytes_.data(), &size, stored.data(), stored.size()) != Z_OK || size != bytes_.size()) {
        fail(codes::kMalformed, fmt::format("array '{}'", valid_utf8(name)),
             "its compressed data is damaged; copy or export the file again");
    }
}

Datum BinaryArray::operator[](size_t index) const {
    switch (type_) {
        case 'f': return Datum::of_real(element_at<float>(bytes_, index));
        case 'd': return Datum::of_real(element_at<double>(bytes_, index));
        case 'i': return Datum::of_integer(element_at<int32_t>(bytes_, index));
        case 'l': return Datum::of_integer(element_at<int64_t>(bytes_, index));
        default: return Datum::of_integer(bytes_[index]);
    }
}

uint32_t BinaryArray::bits(size_t index) const { return element_at<uint32_t>(bytes_, index); }

}  // namespace rigbake::fbx
