// Unpacking a file, against zlib inflating the same plain file.
#include <zlib.h>

#include "formats/rbk/pack.h"
#include "rbk/pack.h"
#include "tests/bench/bench.h"

namespace rigbake::test {
namespace {

Bytes deflated(const Bytes& bytes) {
    uLongf size = compressBound(bytes.size());
    Bytes result(size);
    compress2(result.data(), &size, bytes.data(), bytes.size(), Z_BEST_COMPRESSION);
    result.resize(size);
    return result;
}

void unpack_against_inflate(benchmark::State& state, const BenchFile& file) {
    const Bytes& plain = bake_for_bench(file).file.bytes();
    const Bytes packed = pack_file(plain), zipped = deflated(plain);
    Bytes unpacked(plain.size()), inflated(plain.size());
    const LeastTimes least = time_by_turns(
        state, [&] { rbk_unpack(packed.data(), packed.size(), unpacked.data(), unpacked.size()); },
        [&] {
            uLongf size = inflated.size();
            uncompress(inflated.data(), &size, zipped.data(), zipped.size());
        });
    if (unpacked != plain || inflated != plain) return state.SkipWithError("the plain file did not come back");
    report_figure(state, file, "unpack", "of_inflate", least.work / least.yardstick);
    report_figure(state, file, "packed download", "of_plain",
                  static_cast<double>(deflated(packed).size()) / static_cast<double>(zipped.size()));
}

[[maybe_unused]] const bool kUnpackIsAdded = add_file_benchmark("unpack", 30, unpack_against_inflate);

}  // namespace
}  // namespace rigbake::test
