#pragma once

#include <cstdint>

#include "formats/base/bytes.h"
#include "formats/base/math.h"

namespace rigbake::test {

/// SplitMix64: the same numbers on every platform, which the standard distributions do not promise.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    uint64_t next() {
        uint64_t z = state_ += 0x9E3779B97F4A7C15;
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
        z = (z ^ z >> 27) * 0x94D049BB133111EB;
        return z ^ z >> 31;
    }
    uint32_t below(uint64_t count) { return static_cast<uint32_t>(next() % count); }
    double uniform(double low = 0, double high = 1) { return low + (high - low) * (next() >> 11) * 0x1p-53; }
    Vec3 point(double reach = 1) { return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)}; }
    Quat rotation() { return normalised(Quat{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}); }

    /// `bytes` with one to four of them changed.
    Bytes damaged(Bytes bytes) {
        constexpr uint8_t kEdges[] = {0, 1, 0x7F, 0x80, 0xFF};
        for (uint32_t changes = 1 + below(4); changes > 0; --changes) {
            uint8_t& byte = bytes[below(bytes.size())];
            const uint32_t how = below(3);
            byte = static_cast<uint8_t>(how == 0 ? kEdges[below(5)] : how == 1 ? byte ^ 1u << below(8) : below(256));
        }
        return bytes;
    }

private:
    uint64_t state_;
};

}  // namespace rigbake::test
