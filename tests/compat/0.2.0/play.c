/* A program written against 0.2.0, and never edited. It prints what the calls of that release give for a file.
 * clips.rbk, in the same folder, is every character's library. */
#include <rbk.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 1024, WORDS = 1 << 15 };
static rbk_asset asset, library;
static rbk_transform pose[ROOM];
static rbk_matrix model[ROOM], palette[ROOM], spare[ROOM];
static uint64_t memory[WORDS], bound[WORDS];
static uint32_t joint_count;

static void must(rbk_status status, const char* call) {
    if (status == RBK_OK) return;
    fprintf(stderr, "%s: %s\n", call, rbk_status_text(status));
    exit(1);
}
#define MUST(call) must(call, #call)
#define EACH(index, count) for (uint32_t index = 0; (index) < (count); ++(index))

static void show(const char* label, const double* numbers, size_t count) {
    printf("%s", label);
    EACH(i, count) printf(" %.9g", numbers[i]);
    printf("\n");
}
#define SHOW(label, ...) show(label, (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))
#define XYZ(v) (v)[0], (v)[1], (v)[2]

/* A long array as a few sums, in which the order counts. */
static void show_sums(const char* label, const void* floats, size_t count, size_t width) {
    double sums[12] = {0};
    EACH(i, count * width) sums[i % width] += ((const float*)floats)[i] * (1 + (double)(i % 7)) / (double)count;
    show(label, sums, width);
}

static void show_bytes(const char* label, const void* bytes, size_t count) {
    uint32_t hash = 0;
    EACH(i, count) hash = hash * 31 + ((const uint8_t*)bytes)[i];
    printf("%s %zu bytes #%x\n", label, count, hash);
}

static void load(const char* path, uint64_t* bytes, rbk_asset* opened) {
    FILE* file = fopen(path, "rb");
    if (!file) exit(2);
    size_t size = fread(bytes, 1, sizeof memory, file);
    fclose(file);
    if (rbk_open(bytes, size, RBK_OPEN_CHECKSUM, opened) == RBK_ERROR_PACKED) {
        MUST(rbk_unpack(bytes, size, memory, sizeof memory));
        size = rbk_unpacked_size(bytes, size);
        EACH(i, WORDS) bytes[i] = memory[i];
        show_bytes("unpacked", bytes, size);
    }
    MUST(rbk_open(bytes, size, RBK_OPEN_CHECKSUM, opened));
}

static void rest(void) {
    EACH(i, joint_count) pose[i] = rbk_rest_pose(&asset)[i];
    MUST(rbk_local_to_model(&asset, pose, model, ROOM));
}

static void clips(void) {
    EACH(i, rbk_count(&asset, RBK_CLIP)) EACH(step, 5) {
        rbk_clip clip;
        MUST(rbk_clip_get(&asset, i, &clip));
        MUST(rbk_clip_sample(&clip, rbk_clip_duration(&clip) * step / 4, pose, ROOM));
        show_sums(rbk_name(&asset, RBK_CLIP, i), pose, joint_count, 10);
    }
}

static void scene(void) {
    static const rbk_kind kinds[] = {RBK_JOINT, RBK_MESH, RBK_CLIP, RBK_CAMERA, RBK_LIGHT, RBK_DOCUMENT};
    printf("copyright %s\n", rbk_copyright(&asset));
    EACH(i, rbk_count(&asset, RBK_CAMERA)) {
        rbk_camera c = {.size = sizeof c};
        MUST(rbk_camera_describe(&asset, i, &c));
        SHOW("camera", c.joint, XYZ(c.aim), c.projection, c.yfov, c.aspect_ratio, c.half_height, c.znear, c.zfar);
    }
    EACH(i, rbk_count(&asset, RBK_LIGHT)) {
        rbk_light l = {.size = sizeof l};
        MUST(rbk_light_describe(&asset, i, &l));
        SHOW("light", l.joint, l.type, XYZ(l.colour), l.intensity, l.range, l.inner_angle, l.outer_angle);
    }
    EACH(i, rbk_count(&asset, RBK_CURVE)) {
        rbk_curve_info info = {.size = sizeof info};
        const rbk_curve_key* keys;
        uint32_t count;
        float value;
        MUST(rbk_curve_describe(&asset, i, &info));
        MUST(rbk_curve_keys(&asset, i, 0, &keys, &count));
        MUST(rbk_curve_sample(&asset, i, 0, 1.25, &value));
        SHOW(rbk_name(&asset, RBK_CURVE, i), info.joint, info.type, info.rest, count, value);
    }
    EACH(k, sizeof kinds / sizeof *kinds) EACH(i, 8) {
        const char* extras = rbk_extras(&asset, kinds[k], i);
        if (extras) show_bytes("extras", extras, strlen(extras));
    }
    EACH(i, rbk_count(&asset, RBK_PATH)) {
        rbk_path path;
        rbk_path_info info = {.size = sizeof info};
        rbk_path_point point;
        MUST(rbk_path_get(&asset, i, &path));
        MUST(rbk_path_describe(&path, &info));
        MUST(rbk_path_sample(&path, RBK_PATH_BY_TIME, 0.4, RBK_WRAP_CLAMP, &point));
        SHOW("path", info.timing_count, info.duration, XYZ(point.position));
    }
}

static void looks(void) {
    EACH(i, rbk_count(&asset, RBK_MESH)) {
        rbk_mesh mesh;
        rbk_mesh_info info = {.size = sizeof info};
        const char* name = rbk_name(&asset, RBK_MESH, i);
        MUST(rbk_mesh_get(&asset, i, &mesh));
        MUST(rbk_mesh_describe(&mesh, &info));
        SHOW(name, rbk_mesh_find(&asset, name, 0), info.original, info.joint, rbk_mesh_winding(&mesh, model, ROOM));
        show_bytes("vertices", info.vertex_bytes, info.vertex_byte_count);
        MUST(rbk_batch_palettes(&mesh, 1, 0, pose, 1, palette, ROOM, spare, ROOM));
        show_sums("palette", palette, info.palette_count, 12);
    }
    EACH(i, rbk_count(&asset, RBK_MATERIAL)) {
        rbk_texture_slot slot = {.size = sizeof slot};
        printf("material %s\n", rbk_material_json(&asset, i));
        for (uint32_t k = 0; rbk_material_texture(&asset, i, k, &slot) == RBK_OK; ++k)
            SHOW("texture", (int32_t)slot.texture.image, slot.min_filter);
    }
    EACH(i, rbk_count(&asset, RBK_IMAGE)) {
        rbk_image image = {.size = sizeof image};
        rbk_mip mip = {.size = sizeof mip};
        MUST(rbk_image_describe(&asset, i, &image));
        SHOW(image.mime_type, image.width, image.height, image.byte_count);
        for (uint32_t level = 0; rbk_mip_get(image.bytes, image.byte_count, level, &mip) == RBK_OK; ++level) {
            SHOW("mip", mip.format, mip.level_count, mip.width, mip.height, mip.block_side, mip.block_bytes);
            show_bytes("texels", mip.bytes, mip.byte_count);
        }
    }
}

static void play(const rbk_tree* tree, const rbk_binding* binding) {
    const rbk_pose_buffers buffers = {pose, NULL, ROOM, 0};
    rbk_step step = {.size = sizeof step};
    rbk_player* player;
    MUST(rbk_player_create_bound(tree, &binding, 1, memory, sizeof memory, &player));
    EACH(i, rbk_tree_count(tree, RBK_PARAMETER)) MUST(rbk_player_set_parameter(player, i, 0.3f + 0.2f * (float)i));
    MUST(rbk_player_advance(player, 0.7, &step));
    MUST(rbk_player_sample(player, &buffers));
    SHOW("step", XYZ(step.motion.translation), step.events_missed);
    show_sums("player", pose, joint_count, 10);
}

static void borrow(void) {
    rbk_binding* binding;
    rbk_binding_info info = {.size = sizeof info};
    rbk_part* part;
    rbk_clip clip;
    rbk_tree tree;
    float morphs[8] = {0.5f, 0.25f}, part_morphs[8] = {0};
    MUST(rbk_binding_create(&asset, &library, bound, rbk_binding_size(&asset, &library), &binding, &info));
    SHOW("binding", info.joint_count, info.morph_count, info.skipped_tracks,
         rbk_binding_partner(binding, RBK_JOINT, 5));
    show_sums("mask", rbk_binding_mask(binding, 0), joint_count, 1);
    EACH(i, rbk_count(&library, RBK_CLIP)) {
        MUST(rbk_binding_clip(binding, i, &clip));
        MUST(rbk_clip_sample(&clip, 0.4, pose, ROOM));
        show_sums("bound", pose, joint_count, 10);
    }
    MUST(rbk_binding_tree(binding, 0, &tree));
    play(&tree, binding);
    EACH(i, rbk_count(&asset, RBK_TREE)) {
        MUST(rbk_tree_get(&asset, i, &tree));
        play(&tree, binding);
    }
    MUST(rbk_local_to_model(&asset, pose, model, ROOM));
    MUST(rbk_part_create(&asset, &library, memory, rbk_part_size(&asset, &library), &part));
    MUST(rbk_part_to_model(part, model, ROOM, NULL, spare, ROOM));
    MUST(rbk_part_morphs(part, morphs, 8, part_morphs, 8));
    show_sums("part", spare, rbk_count(&library, RBK_JOINT), 12);
    SHOW("morphs", XYZ(part_morphs));
}

static uint32_t joint(const char* name) { return rbk_find(&asset, RBK_JOINT, name); }

static void reach(void) {
    const rbk_limb leg = {joint("thigh_l"), joint("shin_l"), joint("foot_l")};
    const rbk_two_bone_job step = {sizeof step, leg, {0.1f, 0.2f, 0.1f}, 1, {0, 0.3f, 1}, 1, 0.05f};
    const rbk_aim_job look = {sizeof look, joint("head"), 2, {0, 0, 1}, {0, 0, 0}, {1, 1, 1}, 1, 1};
    const rbk_foot foot = {leg, {0.1f, -0.05f, 0}, {0, 1, 0}, {0, 0, 1}, 1};
    const rbk_feet_job stand = {sizeof stand, joint("hips"), &foot, 1, 0.3f};
    const float ahead[3] = {0, 0, 1};
    float missed, point[3], vector[3];
    rest();
    MUST(rbk_ik_two_bone(&asset, &step, pose, ROOM, &missed));
    MUST(rbk_ik_aim(&asset, &look, pose, ROOM));
    MUST(rbk_ik_plant_feet(&asset, &stand, pose, ROOM));
    show_sums("solved", pose, joint_count, 10);
    MUST(rbk_joint_matrix(&asset, pose, ROOM, leg.end, &spare[0]));
    MUST(rbk_matrix_invert(&spare[0], &spare[1]));
    rbk_transform_matrix(&pose[leg.middle], &spare[2]);
    rbk_matrix_multiply(&spare[1], &spare[2], &spare[3]);
    rbk_matrix_point(&spare[3], ahead, point);
    rbk_matrix_vector(&spare[3], ahead, vector);
    SHOW("matrices", missed, XYZ(point), XYZ(vector));
}

int main(int argc, char** argv) {
    static uint64_t bytes[WORDS], library_bytes[WORDS];
    char beside[4096];
    const char* slash = argc == 2 ? strrchr(argv[1], '/') : NULL;
    if (!slash) return 2;
    load(argv[1], bytes, &asset);
    EACH(i, rbk_chunk_count(&asset)) {
        rbk_chunk chunk;
        MUST(rbk_chunk_get(&asset, i, &chunk));
        printf("chunk %.4s %u %zu\n", (const char*)&chunk.tag, chunk.version, chunk.byte_count);
    }
    joint_count = rbk_count(&asset, RBK_JOINT);
    clips();
    rest();
    scene();
    looks();
    if (joint("hips") == RBK_NONE) return 0;
    snprintf(beside, sizeof beside, "%.*s/clips.rbk", (int)(slash - argv[1]), argv[1]);
    load(beside, library_bytes, &library);
    borrow();
    reach();
    return 0;
}
