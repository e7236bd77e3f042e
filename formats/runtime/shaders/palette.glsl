// Skins with what rbk_mesh_palette wrote, or rbk_mesh_dual_palette if RBK_DUAL is defined. It follows attributes.glsl.

#ifdef RBK_PALETTE_TEXTURE

// The mesh's whole palette as RGBA32F with nearest filtering: RBK_PARTS texels wide, and a row for each entry.
uniform highp sampler2D rbk_palette;
uniform int rbk_first_matrix;  // Of the draw.

vec4 rbk_palette_part(int entry, int part) { return texelFetch(rbk_palette, ivec2(part, rbk_first_matrix + entry), 0); }

#else

// At least any draw's matrix_count. The 16 KiB that every GPU allows a block hold 256 matrices or 204 dual quaternions.
#ifndef RBK_PALETTE_SIZE
#define RBK_PALETTE_SIZE 256
#endif

// The draw's part of the palette, from its first_matrix on.
layout(std140) uniform RbkPalette { vec4 rbk_palette[RBK_PALETTE_SIZE * RBK_PARTS]; };

vec4 rbk_palette_part(int entry, int part) { return rbk_palette[entry * RBK_PARTS + part]; }

#endif

// In model space.
RbkVertex rbk_skinned_vertex() { return rbk_skin_attributes(); }
