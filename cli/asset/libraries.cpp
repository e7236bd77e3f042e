#include "cli/asset/libraries.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bake/rig/names.h"
#include "formats/base/codes/play.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Only its errors are of interest: it is not the asset that is being made.
std::optional<Bytes> bake_library(const std::string& path, DiskFiles& files, const Context& context,
                                  Diagnostics& diagnostics) {
    Diagnostics found;
    std::optional<Recipe> recipe = load_recipe({&path, 1}, Value::object(), files, found);
    // A library's own libraries are not followed, so its trees could not be baked.
    if (recipe && !recipe->settings.play.library_files.empty()) recipe->settings.play = {};
    if (recipe) {
        recipe->settings.meshes = false;
        for (const std::string& folder : recipe->searched_folders) files.watch_folder(folder);
    }
    std::optional<Bytes> bytes = recipe ? bake_recipe(*recipe, files, {context.parallel_for}, found) : std::nullopt;
    for (const Diagnostic& entry : found.all()) {
        if (entry.severity == Severity::kError) diagnostics.add(entry);
    }
    return bytes;
}

template <class Handle, class From>
void offer(std::vector<Offered<Handle>>& list, const rbk_asset& file, rbk_kind kind, const From* from,
           rbk_status (*get)(const From*, uint32_t, Handle*)) {
    const std::vector<std::string> earlier = names_of(list);
    const std::set<std::string> taken(earlier.begin(), earlier.end());
    for (uint32_t index = 0; const char* name = rbk_name(&file, kind, index); ++index) {
        if (taken.contains(name)) continue;
        Offered<Handle>& added = list.emplace_back(Offered<Handle>{name});
        added.status = get(from, index, &added.handle);
    }
}

}  // namespace

bool load_libraries(Recipe& recipe, DiskFiles& files, const Context& context, Diagnostics& diagnostics) {
    PlaySettings& play = recipe.settings.play;
    if (!play.libraries.empty()) return true;
    for (const std::string& path : play.library_files) {
        std::optional<Bytes> bytes =
            is_baked_file(path) ? files.read(path, diagnostics) : bake_library(path, files, context, diagnostics);
        std::optional<OpenAsset> opened = bytes ? OpenAsset::open(std::move(*bytes), path, diagnostics) : std::nullopt;
        if (!opened) continue;
        if (rbk_count(&opened->asset(), RBK_CLIP) == 0) {
            diagnostics.error(codes::kCannotBind, {path},
                              "it has no clips, so it cannot be a library; name a file of clips");
            continue;
        }
        const auto kept = std::make_shared<const OpenAsset>(std::move(*opened));
        play.libraries.push_back({path, kept->asset(), {kept, &kept->bytes()}});
    }
    return play.libraries.size() == play.library_files.size();
}

Repertoire::Repertoire(const rbk_asset& asset, std::span<const BakedFile> libraries) {
    offer(clips, asset, RBK_CLIP, &asset, rbk_clip_get);
    offer(trees, asset, RBK_TREE, &asset, rbk_tree_get);
    for (const BakedFile& library : libraries) {
        LibraryBinding binding({"", asset}, library);
        if (!binding.get()) continue;
        offer(clips, library.asset, RBK_CLIP, binding.get(), rbk_binding_clip);
        offer(trees, library.asset, RBK_TREE, binding.get(), rbk_binding_tree);
        bindings.push_back(std::move(binding));
    }
}

rbk_player* start_player(const Offered<rbk_tree>& tree, const Repertoire& repertoire, const std::string& file,
                         Bytes& memory, Diagnostics& diagnostics) {
    rbk_player* player = nullptr;
    rbk_status status = tree.status;
    if (status == RBK_OK) {
        std::vector<const rbk_binding*> bindings(repertoire.bindings.size());
        std::ranges::transform(repertoire.bindings, bindings.begin(), &LibraryBinding::get);
        memory.resize(rbk_player_size(&tree.handle));
        status = rbk_player_create_bound(&tree.handle, bindings.data(), bindings.size(), memory.data(), memory.size(),
                                         &player);
    }
    if (status == RBK_ERROR_NOT_FOUND) {
        std::vector<std::string> missing;
        for (uint32_t i = 0; const char* name = rbk_tree_name(&tree.handle, RBK_CLIP, i); ++i) {
            if (std::ranges::count(repertoire.clips, name, &Offered<rbk_clip>::name) == 0) missing.emplace_back(name);
        }
        diagnostics.error(codes::kCannotBind, {file, fmt::format("tree '{}'", tree.name)},
                          fmt::format("it plays {} of a library; name that file with --library", quoted_list(missing)));
    } else if (status != RBK_OK) {
        diagnostics.error(codes::kBadBakedFile, {file}, "the tree needs a newer runtime; update rigbake");
    }
    return player;
}

}  // namespace rigbake
