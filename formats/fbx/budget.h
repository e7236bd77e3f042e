// What reading one file may cost. A few bytes of FBX can ask for any amount of work, so each cost is counted before
// it is paid. docs/fbx.md states the limits.
#pragma once

#include <cstdint>

namespace rigbake::fbx {

class Allowance {
public:
    /// `what` names the things counted, and `cure` the way to have fewer. Both must be literals.
    Allowance(uint64_t limit, const char* what, const char* cure) : limit_(limit), what_(what), cure_(cure) {}

    bool fits(uint64_t count) const { return count <= limit_ - spent_; }
    /// Fails with `over_limit` unless `count` more would fit.
    void require(uint64_t count) const {
        if (!fits(count)) refuse();
    }
    void spend(uint64_t count) {
        require(count);
        spent_ += count;
    }
    uint64_t limit() const { return limit_; }
    void set_limit(uint64_t limit) { limit_ = limit; }

private:
    [[noreturn]] void refuse() const;

    uint64_t limit_, spent_ = 0;
    const char *what_, *cure_;
};

struct Budget {
    explicit Budget(uint64_t file_bytes);

    Allowance records, values;
    Allowance array_bytes;  ///< Decompressed, at eight bytes a number.
    Allowance mesh_bytes;   ///< Of corners, vertices, influences, morph targets and images, counting each instance.
    Allowance samples;      ///< One node or morph at one time, on one layer.
    Allowance steps;        ///< Of searches: links followed, records passed and polygon corners tested.
};

}  // namespace rigbake::fbx
