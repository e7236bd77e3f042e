// The numbers of a material, under the names that each shading model gives them.
#pragma once

#include "formats/fbx/document.h"
#include "formats/scene/material.h"

namespace rigbake::fbx {

/// Whether it has a physically based model, beside which exporters write a rough Phong one.
bool is_physical(const Object& object);
/// Whether that model has a specular colour in place of a metalness.
bool is_specular_model(const Object& object);

/// `material` has its textures. In FBX a texture replaces a colour, where in the scene it multiplies it.
/// Adds to `left_out` the parts that show and have no place.
void read_material_values(const Document& document, const Object& object, Material& material,
                          std::vector<std::string>& left_out);

}  // namespace rigbake::fbx
