#include "rbk/library.h"

#include <cstring>
#include <vector>

#include "formats/runtime/src/layout.h"
#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {
namespace {

// A copy whose last joint and first morph have other names, so that each file has something that the other lacks.
std::vector<uint8_t> renamed_copy(const rbk_asset& asset) {
    const uint8_t* file = asset.private_.file;
    rbk::layout::FileHeader header{};
    std::memcpy(&header, file, sizeof(header));
    std::vector<uint8_t> bytes(file, file + header.file_size);
    for (const char* name :
         {rbk_name(&asset, RBK_JOINT, rbk_count(&asset, RBK_JOINT) - 1), rbk_name(&asset, RBK_MORPH, 0)}) {
        if (name && *name != 0) bytes[reinterpret_cast<const uint8_t*>(name) - file] = '#';
    }
    return bytes;
}

void exercise_binding(const rbk_asset& character, const rbk_asset& library) {
    std::vector<uint8_t> memory(rbk_binding_size(&character, &library));
    rbk_binding* binding = nullptr;
    rbk_binding_info info{sizeof(info)};
    const rbk_status status = rbk_binding_create(&character, &library, memory.data(), memory.size(), &binding, &info);
    touch(rbk_name(&character, RBK_JOINT, info.refused_joint));
    if (status != RBK_OK) return;
    for (const rbk_kind kind : {RBK_JOINT, RBK_MORPH})
        touch(rbk_name(&character, kind, rbk_binding_partner(binding, kind, rbk_count(&library, kind) - 1)));
    if (const float* mask = rbk_binding_mask(binding, rbk_count(&library, RBK_MASK) - 1))
        touch(mask, rbk_count(&character, RBK_JOINT) * sizeof(float));
    exercise_bound_play(character, binding);
}

void exercise_part(const rbk_asset& body, const rbk_asset& file) {
    std::vector<uint8_t> memory(rbk_part_size(&body, &file));
    rbk_part* part = nullptr;
    if (rbk_part_create(&body, &file, memory.data(), memory.size(), &part) != RBK_OK) return;
    const std::vector<rbk_matrix> body_model(rbk_count(&body, RBK_JOINT));
    std::vector<rbk_matrix> model(rbk_count(&file, RBK_JOINT));
    std::vector<float> weights(rbk_count(&file, RBK_MORPH));
    rbk_part_to_model(part, body_model.data(), body_model.size(), nullptr, model.data(), model.size());
    rbk_part_morphs(part, rbk_rest_morphs(&body), rbk_count(&body, RBK_MORPH), weights.data(), weights.size());
}

}  // namespace

void exercise_library(const rbk_asset& asset) {
    const std::vector<uint8_t> bytes = renamed_copy(asset);
    rbk_asset other;
    if (rbk_open(bytes.data(), bytes.size(), 0, &other) != RBK_OK) return;
    exercise_binding(other, asset);
    exercise_part(other, asset);
}

}  // namespace rigbake::test
