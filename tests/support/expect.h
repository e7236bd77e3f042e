// Assertions on the project's own types.
#pragma once

#include <gtest/gtest.h>

#include "formats/base/diagnostics.h"
#include "formats/base/math.h"

namespace rigbake::test {

/// Every diagnostic on a line of its own, for failure messages.
std::string listed(const Diagnostics& diagnostics);
/// A diagnostic has this code, and all of `words` in its place and message. The code then counts as tested.
testing::AssertionResult raised(const Diagnostics& diagnostics, Code code,
                                std::initializer_list<std::string_view> words = {});
/// There is no warning and no error.
testing::AssertionResult quiet(const Diagnostics& diagnostics);
testing::AssertionResult near(Vec3 found, Vec3 expected, double tolerance);
testing::AssertionResult mentions(std::string_view text, std::initializer_list<std::string_view> words);

}  // namespace rigbake::test
