#pragma once

namespace rigbake {

struct SourcePath {};

}  // namespace rigbake
