#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {

void exercise_paths(const rbk_asset&) {}

}  // namespace rigbake::test
