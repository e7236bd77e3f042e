#include "pairing.h"

#include "../../include/rbk/mesh.h"
#include "../scalar_math.h"

namespace rbk::detail {
namespace {

// Marks an entry of the table whose name several have.
constexpr uint32_t kRepeated = 1u << 30;

constexpr char lower_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// As the baker has it. Exporters that cannot write a colon leave "mixamorig_Hips" or "mixamorig1Hips".
const char* bare_name(const char* name, rbk_kind kind) {
    for (const char* next = name; *next != 0; ++next) {
        if (*next == ':' || (kind == RBK_JOINT ? *next == '|' : *next == '/' || *next == '.')) name = next + 1;
    }
    const char *prefix = "mixamorig", *rest = name;
    while (*prefix != 0 && lower_letter(*rest) == *prefix) ++prefix, ++rest;
    if (*prefix != 0) return name;
    while (*rest == '_' || (*rest >= '0' && *rest <= '9')) ++rest;
    return rest;
}

// An open hash table of one file's joints or morphs, which is never more than half full.
struct NameTable {
    const rbk_asset& asset;
    rbk_kind kind;
    bool bare;
    uint32_t* entries;
    uint32_t size;

    const char* key_of(const char* name) const { return bare ? bare_name(name, kind) : name; }

    bool same_key(const char* a, const char* b) const {
        for (; bare ? lower_letter(*a) == lower_letter(*b) : *a == *b; ++a, ++b) {
            if (*a == 0) return true;
        }
        return false;
    }

    // The entry that has this name, or else the empty one that would take it.
    uint32_t& entry_for(const char* name) const {
        const char* key = key_of(name);
        uint32_t hash = 2166136261;  // FNV-1a
        for (const char* next = key; *next != 0; ++next)
            hash = (hash ^ static_cast<uint8_t>(lower_letter(*next))) * 16777619;
        uint32_t at = hash % size;
        while (entries[at] != RBK_NONE && !same_key(key, key_of(rbk_name(&asset, kind, entries[at] & ~kRepeated))))
            at = (at + 1) % size;
        return entries[at];
    }
};

}  // namespace

uint64_t pairing_words(const rbk_asset& offered) {
    return uint64_t{3} * greater(joint_count(offered.private_), morph_count(offered.private_)) + 1;
}

void pair_names(const rbk_asset& wanted, const rbk_asset& offered, rbk_kind kind, bool shared, uint32_t* partners,
                uint32_t* scratch) {
    const uint32_t wanted_count = rbk_count(&wanted, kind), offered_count = rbk_count(&offered, kind);
    uint32_t* const taken = scratch;
    for (uint32_t i = 0; i < offered_count; ++i) taken[i] = 0;
    for (uint32_t i = 0; i < wanted_count; ++i) partners[i] = RBK_NONE;
    for (int pass = 0; pass < 2; ++pass) {
        const NameTable table{offered, kind, pass == 1, scratch + offered_count, 2 * offered_count + 1};
        for (uint32_t i = 0; i < table.size; ++i) table.entries[i] = RBK_NONE;
        for (uint32_t i = 0; i < offered_count; ++i) {
            if (taken[i]) continue;
            uint32_t& entry = table.entry_for(rbk_name(&offered, kind, i));
            entry = entry == RBK_NONE ? i : shared ? entry : entry | kRepeated;
        }
        for (uint32_t i = 0; i < wanted_count; ++i) {
            if (partners[i] != RBK_NONE) continue;
            const uint32_t found = table.entry_for(rbk_name(&wanted, kind, i));
            if (found >= kRepeated || taken[found]) continue;
            partners[i] = found;
            taken[found] = shared ? 0 : 1;
        }
    }
}

void mark_props(const rbk_asset& asset, uint32_t* is_prop) {
    const uint32_t joints = joint_count(asset.private_);
    for (uint32_t joint = 0; joint < joints; ++joint) is_prop[joint] = 0;
    for (uint32_t i = 0; i < morph_count(asset.private_); ++i) is_prop[rbk_morph_joint(&asset, i)] = 1;
    for (uint32_t i = 0, count = rbk_count(&asset, RBK_MESH); i < count; ++i) {
        rbk_mesh mesh;
        rbk_mesh_info info{sizeof(info)};
        if (rbk_mesh_get(&asset, i, &mesh) == RBK_OK && rbk_mesh_describe(&mesh, &info) == RBK_OK)
            is_prop[info.joint] = 1;
    }
    rbk_skin_info skin{sizeof(skin)};
    for (uint32_t i = 0; rbk_skin_describe(&asset, i, &skin) == RBK_OK; ++i) {
        for (uint32_t slot = 0; slot < skin.slot_count; ++slot) is_prop[skin.joints[slot]] = 0;
    }
    for (uint32_t joint = 0; joint < joints; ++joint) {
        if (const uint32_t parent = rbk_joint_parent(&asset, joint); parent != RBK_NONE) is_prop[parent] = 0;
    }
}

}  // namespace rbk::detail
