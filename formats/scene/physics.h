#pragma once

namespace rigbake {

struct SourcePhysics {};

}  // namespace rigbake
