#pragma once

namespace rigbake {

class Fields;

/// What counts as a fault. None of it changes a baked byte.
struct LintSettings {};

void describe(Fields& fields, LintSettings& settings);

}  // namespace rigbake
