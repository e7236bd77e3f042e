#include "tests/runtime/fixture.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace rigbake::test {

Fixture::Fixture(const std::string& name) {
    std::ifstream file(RIGBAKE_FIXTURES "/" + name + ".rbk", std::ios::binary);
    bytes_.assign(std::istreambuf_iterator<char>(file), {});
    if (const rbk_status status = rbk_open(bytes_.data(), bytes_.size(), RBK_OPEN_CHECKSUM, &asset_)) {
        throw std::runtime_error("fixture " + name + ": " + rbk_status_text(status));
    }
}

std::vector<rbk_asset> Fixture::on_every_backend() const {
    std::vector<rbk_asset> assets;
    rbk_asset each = asset_;
    for (rbk_backend backend = 0; rbk_set_backend(&each, backend) == RBK_OK; ++backend) assets.push_back(each);
    return assets;
}

std::vector<std::string> Fixture::names() {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(RIGBAKE_FIXTURES)) {
        if (entry.path().extension() == ".rbk") found.push_back(entry.path().stem().string());
    }
    std::sort(found.begin(), found.end());
    return found;
}

}  // namespace rigbake::test
