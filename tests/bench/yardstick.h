// Declares what yardstick.cpp defines. That file is never edited, since rewording it changes its speed.
#pragma once

#include <cstdint>

struct Trs {
    float t[3], q[4], s[3];
};

struct Vertex {
    float p[3], n[3], w[4];
    uint16_t j[4];
};

/// Interpolates uncompressed float32 frames.
void yardstick_sample(const Trs* clip, int nodes, int frames, float rate, float time, Trs* out);
/// Plain linear blend skinning.
void yardstick_skin(const Vertex* in, int count, const float (*palette)[12], float (*out)[6]);
