#include "formats/svg/gzip.h"

#include <zlib.h>

#include <algorithm>

namespace rigbake::svg {

Unpacked gunzip(ByteSpan packed, size_t most_bytes) {
    constexpr int kGzipWindow = MAX_WBITS + 16;
    constexpr size_t kStepBytes = 1 << 16;
    Unpacked result;
    z_stream stream{};
    stream.next_in = const_cast<uint8_t*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    int status = inflateInit2(&stream, kGzipWindow);
    while (status == Z_OK && stream.total_out < most_bytes) {
        result.bytes.resize(std::min(stream.total_out + kStepBytes, most_bytes));
        stream.next_out = result.bytes.data() + stream.total_out;
        stream.avail_out = static_cast<uInt>(result.bytes.size() - stream.total_out);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    result.bytes.resize(stream.total_out);
    result.whole = status == Z_STREAM_END;
    inflateEnd(&stream);
    return result;
}

}  // namespace rigbake::svg
