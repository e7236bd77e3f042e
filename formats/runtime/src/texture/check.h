#pragma once

#include "../file.h"

namespace rbk::detail {

bool check_image(const rbk_private& file, Chunk chunk);
bool check_material(const rbk_private& file, Chunk chunk);

}  // namespace rbk::detail
