#include "tests/support/places.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/support/raised_codes.h"

namespace rigbake::test {

std::string source_path(std::string_view relative) { return RIGBAKE_SOURCE_DIR "/" + std::string(relative); }
std::string build_path(std::string_view relative) { return RIGBAKE_BUILD_DIR "/" + std::string(relative); }

std::string corpus_path(std::string_view relative) {
    stop_recording_raised();
    const std::filesystem::path path = source_path("../shared/" + std::string(relative));
    return std::filesystem::exists(path) ? path.lexically_normal().string() : "";
}

std::string read_text(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

Bytes read_file(const std::string& path) {
    const std::string text = read_text(path);
    return {text.begin(), text.end()};
}

Scratch::Scratch() : path_((std::filesystem::temp_directory_path() / "rigbake-test-XXXXXX").string()) {
    if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::write(std::string_view relative, std::string_view contents) const {
    const std::filesystem::path file = *this / relative;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file.string();
}

}  // namespace rigbake::test
