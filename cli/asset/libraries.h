// The files of `--library`, and the clips and trees that an asset is offered through them.
#pragma once

#include "bake/motion/library.h"
#include "cli/asset/inputs.h"

namespace rigbake {

/// Reads the recipe's libraries into its settings, unless they are there. One that is not baked is baked in memory.
bool load_libraries(Recipe& recipe, DiskFiles& files, const Context& context, Diagnostics& diagnostics);

template <class Handle>
struct Offered {
    std::string name;
    Handle handle{};
    rbk_status status = RBK_OK;  ///< The handle is good only with RBK_OK.
};

/// What can play on an asset: its own, and then what each library has under a name that is not yet taken.
/// Libraries that do not bind, of which loading the asset has told, are passed over. The arguments must outlive it.
struct Repertoire {
    Repertoire(const rbk_asset& asset, std::span<const BakedFile> libraries);

    std::vector<Offered<rbk_clip>> clips;
    std::vector<Offered<rbk_tree>> trees;
    std::vector<LibraryBinding> bindings;
};

/// Starts a player in `memory`, or else says which clip of a library the tree lacks.
rbk_player* start_player(const Offered<rbk_tree>& tree, const Repertoire& repertoire, const std::string& file,
                         Bytes& memory, Diagnostics& diagnostics);

}  // namespace rigbake
