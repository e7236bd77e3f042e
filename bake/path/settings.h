#pragma once

namespace rigbake {

class Fields;

/// For the whole asset.
struct PathSettings {};

void describe(Fields& fields, PathSettings& settings);

}  // namespace rigbake
