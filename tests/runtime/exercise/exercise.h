// Makes every call of the runtime on an asset that may be damaged, for the sanitizers to watch.
#pragma once

#include "rbk/library.h"

namespace rigbake::test {

/// Buffers are exactly as large as the API asks, and the work stays small whatever counts the file claims.
void exercise(const rbk_asset& asset);

void exercise_clips(const rbk_asset& asset);
void exercise_meshes(const rbk_asset& asset);
void exercise_paths(const rbk_asset& asset);
void exercise_play(const rbk_asset& asset);
void exercise_bound_play(const rbk_asset& character, const rbk_binding* binding);
void exercise_library(const rbk_asset& asset);
void exercise_ik(const rbk_asset& asset);
void exercise_physics(const rbk_asset& asset);
void exercise_crowd(const rbk_asset& asset);

/// Reads every byte, in a way that the optimiser keeps.
void touch(const void* bytes, size_t size);
void touch(const char* text);

}  // namespace rigbake::test
