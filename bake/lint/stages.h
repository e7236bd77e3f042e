#pragma once

#include "bake/context.h"
#include "bake/lint/settings.h"
#include "formats/scene/scene.h"
#include "rbk/core.h"

namespace rigbake {

/// Judges the art, before anything in it is repaired. It only warns.
void lint_rig(const Scene& rig, bool with_clips, const LintSettings& settings, const Context& context,
              Diagnostics& diagnostics);

/// Adds an error for each budget that the asset is over, going by the figures stored in it.
void check_budgets(const rbk_asset& asset, uint64_t file_bytes, const std::string& file, const LintSettings& settings,
                   Diagnostics& diagnostics);

/// `found` as the user wants it judged. A denied code becomes an error, an allowed one is dropped, and under `strict`
/// the remaining warnings become errors. An error always stays one, since the stage that raised it has stopped.
Diagnostics apply_policy(const Diagnostics& found, const LintSettings& settings);

}  // namespace rigbake
