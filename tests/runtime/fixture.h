#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rbk/core.h"

namespace rigbake::test {

/// The bake of `fixtures/NAME.json`, opened. Throws if it is missing or refused.
class Fixture {
public:
    explicit Fixture(const std::string& name);
    Fixture(const Fixture&) = delete;
    Fixture& operator=(const Fixture&) = delete;

    const std::vector<uint8_t>& bytes() const { return bytes_; }
    const rbk_asset* asset() const { return &asset_; }
    /// The same asset on each back end that this CPU runs, the scalar one first.
    std::vector<rbk_asset> on_every_backend() const;

    static std::vector<std::string> names();

private:
    std::vector<uint8_t> bytes_;
    rbk_asset asset_{};
};

}  // namespace rigbake::test
