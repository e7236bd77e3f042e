#pragma once

#include <vector>

#include "bake/clip/deviation.h"

namespace rigbake {

/// Finds the exact worst error over all of a rig's vertices while looking at few of them. Vertices that share their
/// joints are kept in a tree of spheres, and a sphere is opened only if something in it could be the worst.
class VertexTree {
public:
    explicit VertexTree(const Scene& rig);

    /// Raises `worst` to the largest vertex error. Any number of threads may call it at once.
    void measure(const Deviation& deviation, WorstError& worst) const;

private:
    struct Binding {
        uint32_t joint;
        Affine inverse_bind;
    };
    struct Offset {
        uint32_t morph;
        Vec3f by;
    };
    struct Vertex {
        Vec3f position;
        uint32_t first_weight;  ///< In `weights_`, one for each binding of its family.
        uint32_t first_offset, offset_count;
    };
    struct Sphere {
        Vec3 centre;
        double radius = 0;
        uint32_t first_vertex = 0, vertex_count = 0;
        uint32_t first_weight = 0;  ///< The heaviest of its vertices', for each binding.
        uint32_t children = 0;      ///< The first of two; 0 for a leaf.
    };
    /// The vertices with one set of bindings.
    struct Family {
        std::vector<uint32_t> bindings;
        std::vector<std::pair<uint32_t, double>> morph_reach;  ///< The longest offset of each morph that moves it.
        uint32_t root = 0;
    };
    struct Search;
    struct Builder;

    std::vector<Binding> bindings_;
    std::vector<Family> families_;
    std::vector<Sphere> spheres_;
    std::vector<Vertex> vertices_;
    std::vector<float> weights_;
    std::vector<Offset> offsets_;
};

}  // namespace rigbake
