// The record of the codes that tests saw raised, which tests/support/raised_codes.cmake compares with the catalogue.
#pragma once

#include <string_view>

namespace rigbake::test {

/// Does nothing unless CTest named a folder for the record.
void record_raised(std::string_view code);
/// For a test that does not run everywhere, so that nothing depends on it. CTest gives each test a process.
void stop_recording_raised();

}  // namespace rigbake::test
