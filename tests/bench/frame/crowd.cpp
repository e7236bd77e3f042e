#include "crowd.h"

#include "rbk.h"

namespace rigbake::test {

struct FrameCharacter {
    const rbk_clip* clips[2];
    double seconds[2];
    float weight;
    rbk_mixer* mixer;
};

struct FrameCrowd {
    rbk_asset asset;
    uint32_t joints, mesh_count, matrices;  ///< `matrices` is the palettes of one character.
    FrameCharacter characters[kFrameCharacters];
    rbk_mesh* meshes;
    uint32_t* palette_counts;
    rbk_transform* poses;  ///< A batch, and one more.
    rbk_matrix *scratch, *palettes;
};

namespace {

constexpr double kFrameSeconds = 1.0 / 60;
// No run lasts long enough to finish it.
constexpr double kFadeSeconds = 1e6;

// Hands out memory a cache line at a time. From null it only counts.
struct FrameMemory {
    uint8_t* start;
    size_t used = 0;

    template <class T>
    T* take(size_t count) {
        used += (0 - (reinterpret_cast<uintptr_t>(start) + used)) % 64 + count * sizeof(T);
        return start ? reinterpret_cast<T*>(start + used) - count : nullptr;
    }
};

uint32_t palette_count_of(const rbk_asset& asset, uint32_t index) {
    rbk_mesh mesh;
    rbk_mesh_info info{sizeof(info)};
    if (rbk_mesh_get(&asset, index, &mesh) == RBK_OK) rbk_mesh_describe(&mesh, &info);
    return info.palette_count;
}

void cast_character(const rbk_asset& asset, const rbk_clip* clips, uint32_t& random, uint8_t* memory,
                    FrameCharacter& who) {
    const auto uniform = [&] { return (random = random * 1664525 + 1013904223) / 0x1p32; };
    who.weight = static_cast<float>(0.2 + 0.6 * uniform());
    rbk_mixer_create(&asset, memory, rbk_mixer_size(&asset), &who.mixer);
    for (int i = 0; i < 2; ++i) {
        who.clips[i] = clips + static_cast<uint32_t>(uniform() * rbk_count(&asset, RBK_CLIP));
        who.seconds[i] = uniform() * rbk_clip_duration(who.clips[i]);
        rbk_mixer_play(who.mixer, who.clips[i], RBK_WRAP_LOOP, i * kFadeSeconds, RBK_EASE_LINEAR);
        rbk_mixer_advance(who.mixer, i * kFadeSeconds * who.weight, nullptr);
        rbk_mixer_seek(who.mixer, who.seconds[i]);
    }
}

rbk_status pose_by_mixer(const FrameCrowd& crowd, FrameCharacter& who, rbk_transform* pose) {
    const rbk_pose_buffers buffers{pose, nullptr, crowd.joints, 0};
    rbk_mixer_advance(who.mixer, kFrameSeconds, nullptr);
    return rbk_mixer_sample(who.mixer, &buffers);
}

rbk_status pose_by_clips(const FrameCrowd& crowd, FrameCharacter& who, rbk_transform* pose) {
    rbk_transform* other = crowd.poses + size_t{RBK_BATCH} * crowd.joints;
    for (int i = 0; i < 2; ++i) {
        who.seconds[i] = rbk_wrap_value(who.seconds[i] + kFrameSeconds, rbk_clip_duration(who.clips[i]), RBK_WRAP_LOOP);
        rbk_clip_sample(who.clips[i], who.seconds[i], i == 0 ? pose : other, crowd.joints);
    }
    return rbk_blend(&crowd.asset, pose, other, who.weight, nullptr, pose, crowd.joints);
}

rbk_status palettes_alone(const FrameCrowd& crowd, rbk_matrix* palettes) {
    rbk_status status = rbk_local_to_model(&crowd.asset, crowd.poses, crowd.scratch, crowd.joints);
    for (uint32_t i = 0; i < crowd.mesh_count; palettes += crowd.palette_counts[i++])
        status |= rbk_mesh_palette(crowd.meshes + i, 0, crowd.scratch, crowd.joints, palettes, crowd.palette_counts[i]);
    return status;
}

}  // namespace

size_t make_frame_crowd(const void* file, size_t size, FrameCrowd* memory) {
    rbk_asset asset;
    if (rbk_open(file, size, 0, &asset) != RBK_OK || rbk_count(&asset, RBK_CLIP) == 0) return 0;
    const uint32_t joints = rbk_count(&asset, RBK_JOINT), mesh_count = rbk_count(&asset, RBK_MESH);
    uint32_t matrices = 0, random = 1;
    for (uint32_t i = 0; i < mesh_count; ++i) matrices += palette_count_of(asset, i);
    FrameMemory rest{reinterpret_cast<uint8_t*>(memory), sizeof(FrameCrowd)};
    auto* clips = rest.take<rbk_clip>(rbk_count(&asset, RBK_CLIP));
    auto* mixers = rest.take<uint8_t>(kFrameCharacters * rbk_mixer_size(&asset));
    auto* meshes = rest.take<rbk_mesh>(mesh_count);
    auto* palette_counts = rest.take<uint32_t>(mesh_count);
    auto* poses = rest.take<rbk_transform>(size_t{RBK_BATCH + 1} * joints);
    auto* scratch = rest.take<rbk_matrix>(size_t{RBK_BATCH} * (joints + 1));
    auto* palettes = rest.take<rbk_matrix>(size_t{kFrameCharacters} * matrices);
    if (!memory) return rest.used + 64;

    *memory = {asset, joints, mesh_count, matrices, {}, meshes, palette_counts, poses, scratch, palettes};
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_CLIP); ++i) rbk_clip_get(&asset, i, clips + i);
    for (uint32_t i = 0; i < mesh_count; ++i)
        rbk_mesh_get(&asset, i, meshes + i), palette_counts[i] = palette_count_of(asset, i);
    for (uint32_t i = 0; i < kFrameCharacters; ++i)
        cast_character(asset, clips, random, mixers + i * rbk_mixer_size(&asset), memory->characters[i]);
    return rest.used;
}

uint32_t play_frame(FrameCrowd* crowd, FrameWay way) {
    const uint32_t most = way == kMixersOneByOne || crowd->mesh_count == 0 ? 1 : uint32_t{RBK_BATCH};
    const auto pose = way == kClipsInBatches ? pose_by_clips : pose_by_mixer;
    for (uint32_t first = 0; first < kFrameCharacters; first += most) {
        const uint32_t count = kFrameCharacters - first < most ? kFrameCharacters - first : most;
        rbk_status status = RBK_OK;
        for (uint32_t i = 0; i < count; ++i)
            status |= pose(*crowd, crowd->characters[first + i], crowd->poses + size_t{i} * crowd->joints);
        rbk_matrix* palettes = crowd->palettes + size_t{first} * crowd->matrices;
        status |= most == 1
                      ? palettes_alone(*crowd, palettes)
                      : rbk_batch_palettes(crowd->meshes, crowd->mesh_count, 0, crowd->poses, count, palettes,
                                           count * crowd->matrices, crowd->scratch, RBK_BATCH * (crowd->joints + 1));
        if (status != RBK_OK) return first;
    }
    return kFrameCharacters;
}

}  // namespace rigbake::test
