#include "tests/support/raised_codes.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace rigbake::test {
namespace {

constexpr const char* kRecordVariable = "RAISED_CODES_FOLDER";

}  // namespace

// An empty file for each code lets tests record side by side.
void record_raised(std::string_view code) {
    const char* folder = std::getenv(kRecordVariable);
    if (!folder) return;
    std::filesystem::create_directories(folder);
    const std::ofstream mark(std::filesystem::path(folder) / code);
}

void stop_recording_raised() { unsetenv(kRecordVariable); }

}  // namespace rigbake::test
