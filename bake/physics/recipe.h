// Physics from the recipe: new objects, and changes to those that the draft already has.
#pragma once

#include "bake/physics/draft.h"

namespace rigbake::physics {

/// Layers and materials. The inputs' own must be in the draft already.
void add_recipe_surfaces(const WorldSettings& settings, Draft& draft, Diagnostics& diagnostics);
/// Bodies, characters and ignored pairs.
void add_recipe_bodies(const WorldSettings& settings, const RestScene& rig, Draft& draft, Diagnostics& diagnostics);
void add_recipe_constraints(const WorldSettings& settings, Draft& draft, Diagnostics& diagnostics);

/// Puts the colliders on a layer and gives them a material, where these names are not empty.
void assign_surface(std::span<Collider> colliders, const std::string& layer, const std::string& material,
                    const Draft& draft, const Location& where, Diagnostics& diagnostics);

}  // namespace rigbake::physics
