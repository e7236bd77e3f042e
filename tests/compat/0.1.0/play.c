/* A program written against 0.1.0, and never edited. It prints what the runtime gives for each part of a file. */
#include <rbk.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROOM = 1024 };
static rbk_asset asset;
static rbk_transform pose[ROOM], other[ROOM];
static rbk_matrix model[ROOM], palette[ROOM];
static float morphs[ROOM];
static uint64_t memory[1 << 15];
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
#define XYZW(v) XYZ(v), (v)[3]
#define PLACE(p) XYZW((p).rotation), XYZ((p).position)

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

static void show_name(const char* label, rbk_kind kind, uint32_t index) {
    const char* name = rbk_name(&asset, kind, index);
    printf("%s %s %u\n", label, name, rbk_find(&asset, kind, name));
}

static void show_step(const rbk_step* step) {
    SHOW("step", XYZ(step->motion.translation), step->motion.yaw, step->event_count, step->events_missed);
    EACH(i, step->event_count) {
        const rbk_event* e = &step->events[i];
        SHOW(e->name, e->seconds, e->after, e->clip, e->marker, e->weight, e->layer);
    }
}

static void skeleton(void) {
    EACH(i, rbk_chunk_count(&asset)) {
        rbk_chunk chunk;
        MUST(rbk_chunk_get(&asset, i, &chunk));
        printf("chunk %.4s %u %zu %s\n", (const char*)&chunk.tag, chunk.version, chunk.byte_count, chunk.name);
    }
    EACH(i, joint_count) {
        SHOW(rbk_name(&asset, RBK_JOINT, i), (int32_t)rbk_joint_parent(&asset, i),
             (int32_t)rbk_joint_source_node(&asset, i));
    }
    EACH(i, rbk_count(&asset, RBK_MORPH)) {
        SHOW(rbk_name(&asset, RBK_MORPH, i), rbk_morph_joint(&asset, i), rbk_rest_morphs(&asset)[i]);
    }
    show_sums("rest", rbk_rest_pose(&asset), joint_count, 10);
    printf("hash #%llx\n", (unsigned long long)rbk_skeleton_hash(&asset));
    MUST(rbk_local_to_model(&asset, rbk_rest_pose(&asset), model, ROOM));
}

static void clip(uint32_t index) {
    rbk_clip clip;
    rbk_clip_info info = {.size = sizeof info};
    rbk_playback_info playback = {.size = sizeof playback};
    rbk_event events[16];
    rbk_step step = {.size = sizeof step, .event_capacity = 16, .events = events};
    rbk_motion motion;
    rbk_box box;
    show_name("clip", RBK_CLIP, index);
    MUST(rbk_clip_bind(&asset, &asset, index, &clip));
    MUST(rbk_clip_describe(&clip, &info));
    MUST(rbk_playback_describe(&clip, &playback));
    const double duration = rbk_clip_duration(&clip);
    SHOW("info", duration, info.frame_count, info.bound, info.worst_error, rbk_clip_frame_time(&clip, 1));
    SHOW("playback", playback.wrap, playback.closed, playback.seam, playback.event_count, playback.additive);
    EACH(i, playback.event_count) {
        MUST(rbk_clip_event(&clip, i, events));
        SHOW(events->name, events->seconds, events->marker);
    }
    EACH(i, 12) {
        const double seconds = rbk_wrap_value(duration * i / 6.5, duration, RBK_WRAP_PING_PONG);
        MUST(rbk_clip_sample(&clip, seconds, pose, ROOM));
        MUST(rbk_clip_sample_joint(&clip, seconds, joint_count - 1, &pose[joint_count - 1]));
        MUST(rbk_clip_sample_morphs(&clip, seconds, morphs, ROOM));
        show_sums("pose", pose, joint_count, 10);
        if (rbk_count(&asset, RBK_MORPH)) show_sums("morphs", morphs, rbk_count(&asset, RBK_MORPH), 1);
    }
    MUST(rbk_local_to_model(&asset, pose, model, ROOM));
    show_sums("model", model, joint_count, 12);
    MUST(rbk_clip_step(&clip, 0.1, 1.7 * duration, RBK_WRAP_LOOP, &step));
    show_step(&step);
    MUST(rbk_clip_root_motion(&clip, 0.3, 0.1, RBK_WRAP_CLAMP, &motion));
    rbk_motion_append(&motion, &step.motion);
    rbk_motion_matrix(&motion, palette);
    show_sums("motion", palette, 1, 12);
    MUST(rbk_clip_sample_base(&clip, other, ROOM));
    MUST(rbk_blend_difference(&asset, other, pose, other, ROOM));
    MUST(rbk_blend_add(&asset, pose, other, 0.5f, rbk_mask_weights(&asset, 0), other, ROOM));
    MUST(rbk_blend(&asset, other, rbk_rest_pose(&asset), 0.25f, NULL, other, ROOM));
    MUST(rbk_blend_many(&asset, (const rbk_transform*[]){other, pose}, (float[]){1, 2}, 2, other, ROOM));
    show_sums("blend", other, joint_count, 10);
    if (rbk_clip_bounds(&asset, index, &box) == RBK_OK) SHOW("bounds", XYZ(box.low), XYZ(box.high));
}

static void mixer(void) {
    const rbk_pose_buffers buffers = {other, NULL, ROOM, 0};
    rbk_mixer* mixer;
    rbk_clip clip;
    rbk_playing playing;
    if (rbk_mixer_size(&asset) > sizeof memory) exit(1);
    MUST(rbk_mixer_create(&asset, memory, sizeof memory, &mixer));
    EACH(i, rbk_count(&asset, RBK_CLIP)) {
        MUST(rbk_clip_get(&asset, i, &clip));
        MUST(rbk_mixer_play(mixer, &clip, RBK_WRAP_LOOP, 0.3, i % 4));
        MUST(rbk_mixer_set_speed(mixer, -1.5));
        MUST(rbk_mixer_seek(mixer, 0.2));
        rbk_mixer_pause(mixer, 0);
        MUST(rbk_mixer_advance(mixer, 0.1, NULL));
        MUST(rbk_mixer_sample(mixer, &buffers));
        MUST(rbk_mixer_layer(mixer, 0.5f, NULL, &buffers));
        show_sums("mixer", other, joint_count, 10);
        const uint32_t count = rbk_mixer_playing(mixer, &playing, 1);
        SHOW("playing", count, playing.seconds, playing.weight, rbk_mixer_uses(mixer, &asset));
    }
    MUST(rbk_mixer_stop(mixer, 0, RBK_EASE_LINEAR));
}

static void tree(uint32_t index) {
    const rbk_pose_buffers buffers = {other, NULL, ROOM, 0};
    rbk_event events[16];
    rbk_step step = {.size = sizeof step, .event_capacity = 16, .events = events};
    rbk_tree tree;
    rbk_player* player;
    show_name("tree", RBK_TREE, index);
    MUST(rbk_tree_get(&asset, index, &tree));
    if (rbk_player_size(&tree) > sizeof memory) exit(1);
    MUST(rbk_player_create(&tree, memory, sizeof memory, &player));
    EACH(round, 3) EACH(i, rbk_tree_count(&tree, RBK_PARAMETER)) {
        const char* name = rbk_tree_name(&tree, RBK_PARAMETER, i);
        rbk_parameter_info info = {.size = sizeof info};
        MUST(rbk_parameter_describe(&tree, i, &info));
        MUST(rbk_player_set_parameter(player, rbk_tree_find(&tree, RBK_PARAMETER, name), 0.7f * (float)round));
        MUST(rbk_player_advance(player, 0.35, &step));
        MUST(rbk_player_sample(player, &buffers));
        SHOW(name, info.trigger, info.low, info.high, rbk_player_parameter(player, i), rbk_player_state(player, 0),
             rbk_player_playing(player, NULL, 0));
        show_step(&step);
        show_sums("player", other, joint_count, 10);
    }
    MUST(rbk_player_enter(player, 0, 0.1, RBK_EASE_OUT));
}

static void mesh_level(const rbk_mesh* mesh, const rbk_mesh_info* info, uint32_t index) {
    static rbk_dual_quaternion duals[ROOM];
    rbk_vertex* vertices = calloc(info->vertex_count, sizeof *vertices);
    const rbk_skin_job job = {sizeof job, index, morphs, ROOM, info->vertex_count, vertices, NULL};
    rbk_level level = {.size = sizeof level};
    int32_t columns[RBK_MAX_PALETTE];
    MUST(rbk_level_describe(&asset, index, &level));
    SHOW("level", level.error, level.joint_count);
    MUST(rbk_level_local_to_model(&asset, index, pose, model, ROOM));
    EACH(i, info->draw_count) {
        rbk_draw draw = {.size = sizeof draw};
        MUST(rbk_mesh_draw(mesh, index, i, &draw));
        SHOW("draw", draw.first_index, draw.index_count, draw.first_vertex, draw.vertex_count, draw.matrix_count);
        if (rbk_crowd_columns(mesh, index, i, columns) == RBK_OK) show_bytes("columns", columns, sizeof columns);
    }
    MUST(rbk_mesh_morph(mesh, &job));
    show_sums("morphed", vertices, info->vertex_count, 8);
    MUST(rbk_mesh_palette(mesh, index, model, ROOM, palette, ROOM));
    MUST(rbk_mesh_skin(mesh, palette, ROOM, &job));
    show_sums("linear", vertices, info->vertex_count, 8);
    MUST(rbk_mesh_dual_palette(mesh, index, model, ROOM, duals, ROOM));
    MUST(rbk_mesh_skin_dual(mesh, duals, ROOM, &job));
    show_sums("dual", vertices, info->vertex_count, 8);
    free(vertices);
}

static void mesh(uint32_t index) {
    rbk_mesh mesh;
    rbk_mesh_info info = {.size = sizeof info};
    rbk_skin_info skin = {.size = sizeof skin};
    rbk_attribute attribute;
    float value[4];
    show_name("mesh", RBK_MESH, index);
    MUST(rbk_mesh_get(&asset, index, &mesh));
    MUST(rbk_mesh_describe(&mesh, &info));
    SHOW("info", info.topology, info.joint, info.vertex_count, info.influences, info.quantisation_error);
    show_bytes("vertices", info.vertex_bytes, info.vertex_byte_count);
    show_bytes("indices", info.index_bytes, (size_t)info.index_count * info.index_size);
    if (rbk_skin_describe(&asset, info.skin, &skin) == RBK_OK)
        show_sums("binds", skin.inverse_binds, skin.slot_count, 12);
    EACH(semantic, RBK_UV + RBK_MAX_UV_SETS) {
        if (rbk_mesh_attribute(&mesh, semantic, &attribute) != RBK_OK) continue;
        MUST(rbk_attribute_read(&attribute, attribute.count - 1, value));
        SHOW("attribute", semantic, attribute.format, attribute.byte_offset, attribute.stride, XYZW(value));
    }
    EACH(i, info.target_count) {
        rbk_target target = {.size = sizeof target};
        MUST(rbk_mesh_target(&mesh, i, &target));
        SHOW("target", target.morph, target.count, target.positions.format, target.normals.format);
    }
    EACH(level, rbk_level_count(&asset)) mesh_level(&mesh, &info, level);
}

static void looks(void) {
    rbk_material m = {.size = sizeof m};
    rbk_image image = {.size = sizeof image};
    rbk_crowd_info crowd = {.size = sizeof crowd};
    rbk_crowd_clip part = {.size = sizeof part};
    rbk_crowd_instance instance;
    EACH(i, rbk_count(&asset, RBK_MATERIAL)) {
        MUST(rbk_material_describe(&asset, i, &m));
        SHOW("material", m.flags, XYZW(m.base_colour), m.metallic, m.roughness, (int32_t)m.base_colour_texture.image);
    }
    EACH(i, rbk_count(&asset, RBK_IMAGE)) {
        MUST(rbk_image_describe(&asset, i, &image));
        show_bytes(image.mime_type, image.bytes, image.byte_count);
    }
    if (rbk_crowd_describe(&asset, &crowd) != RBK_OK) return;
    show_bytes("crowd", crowd.bytes, crowd.byte_count);
    MUST(rbk_crowd_clip_describe(&asset, 0, &part));
    MUST(rbk_crowd_play(&asset, 0, 0.25, 2, RBK_WRAP_LOOP, &instance));
    SHOW("crowd", crowd.width, crowd.column_count, part.frame_count, XYZ(instance.frames), instance.clock[0]);
}

static void follow(const rbk_path* path) {
    rbk_path_info info = {.size = sizeof info};
    rbk_path_point points[2];
    double line[9];
    MUST(rbk_path_describe(path, &info));
    SHOW("info", info.closed, info.length, info.duration, XYZ(info.origin), info.segment_count, info.marker_count);
    EACH(by, 3) {
        MUST(rbk_path_samples(path, by, (double[]){0.4, 0.83 * info.length}, 2, RBK_WRAP_LOOP, points));
        EACH(i, 2) SHOW("point", XYZ(points[i].position), XYZW(points[i].rotation), points[i].curvature);
    }
    MUST(rbk_path_closest(path, (double[]){1, 2, 3}, &points[0]));
    MUST(rbk_path_sample(path, RBK_PATH_BY_DISTANCE, points[0].distance, RBK_WRAP_CLAMP, &points[1]));
    SHOW("closest", XYZ(points[1].position));
    MUST(rbk_path_polyline(path, RBK_POLYLINE_BY_COUNT, 3, line, 3));
    show("polyline", line, 9);
    rbk_path_position(path, -0.3, RBK_WRAP_PING_PONG, line);
    rbk_path_positions(path, (double[]){0.1, 0.7}, 2, RBK_WRAP_CLAMP, line + 3);
    show("positions", line, 9);
    SHOW("spaced", rbk_path_polyline_count(path, RBK_POLYLINE_BY_SPACING, 0.37));
    EACH(i, info.marker_count) {
        const char* name;
        MUST(rbk_path_marker(path, i, &name, line));
        SHOW(name, line[0], rbk_path_find_marker(path, name));
    }
}

static void path(uint32_t index) {
    float before[3 * (RBK_PATH_MAX_DEGREE + 1)], after[3 * (RBK_PATH_MAX_DEGREE + 1)], position[3], derivative[3];
    const float* points;
    uint32_t degree;
    rbk_path path;
    show_name("path", RBK_PATH, index);
    MUST(rbk_path_get(&asset, index, &path));
    follow(&path);
    MUST(rbk_path_segment(&path, 0, &degree, &points));
    MUST(rbk_bezier_split(points, degree, 0.5f, before, after));
    MUST(rbk_bezier_evaluate(after, degree, 0.5f, position, derivative));
    SHOW("bezier", degree, XYZ(position), XYZ(derivative));
    MUST(rbk_path_build(before, degree, 1, 1e-3, memory, rbk_path_build_size(degree, 1, 256), &path));
}

static void physics_parts(const rbk_physics* physics) {
    rbk_body_info b = {.size = sizeof b};
    rbk_collider_info c = {.size = sizeof c};
    rbk_constraint_info k = {.size = sizeof k};
    rbk_character_info h = {.size = sizeof h};
    rbk_physics_material_info m = {.size = sizeof m};
    rbk_surface surface;
    EACH(i, rbk_physics_count(physics, RBK_PHYSICS_BODY)) {
        MUST(rbk_body_describe(physics, i, &b));
        SHOW("body", b.type, b.flags, b.layer, b.collider_count, PLACE(b.placement), b.mass, XYZ(b.inertia), b.drag);
    }
    EACH(i, rbk_physics_count(physics, RBK_PHYSICS_COLLIDER)) {
        MUST(rbk_collider_describe(physics, i, &c));
        SHOW("collider", c.shape, c.body, c.material, PLACE(c.placement), XYZ(c.half_extents), c.triangle_count);
        if (c.vertex_count) show_sums("points", c.vertices, c.vertex_count, 3);
    }
    EACH(i, rbk_physics_count(physics, RBK_PHYSICS_CONSTRAINT)) {
        MUST(rbk_constraint_describe(physics, i, &k));
        SHOW("constraint", k.type, PLACE(k.frame_b), k.angular[0].low, k.angular[1].high, k.distance.high);
    }
    EACH(i, rbk_physics_count(physics, RBK_PHYSICS_CHARACTER)) {
        MUST(rbk_character_describe(physics, i, &h));
        SHOW("character", h.body, h.radius, h.height, h.max_slope, h.speed, h.jump_speed);
    }
    EACH(i, rbk_physics_count(physics, RBK_PHYSICS_MATERIAL)) {
        MUST(rbk_physics_material_describe(physics, i, &m));
        MUST(rbk_physics_surface(physics, 0, i, &surface));
        SHOW("surface", m.friction_combine, m.surface.static_friction, surface.dynamic_friction, surface.bounce);
    }
}

static void physics(void) {
    static rbk_placement bodies[ROOM];
    rbk_physics physics;
    rbk_world_info world = {.size = sizeof world};
    uint32_t pair[2];
    if (rbk_physics_get(&asset, &physics) != RBK_OK) return;
    MUST(rbk_world_describe(&physics, &world));
    SHOW("world", XYZ(world.gravity), world.step_rate, world.iterations);
    physics_parts(&physics);
    EACH(i, rbk_physics_count(&physics, RBK_PHYSICS_LAYER)) {
        const char* name = rbk_physics_name(&physics, RBK_PHYSICS_LAYER, i);
        printf("layer %s %u #%x\n", name, rbk_physics_find(&physics, RBK_PHYSICS_LAYER, name),
               rbk_physics_layer_mask(&physics, i));
    }
    EACH(i, rbk_physics_count(&physics, RBK_PHYSICS_IGNORED_PAIR)) {
        MUST(rbk_physics_ignored_pair(&physics, i, pair));
        SHOW("ignored", pair[0], pair[1]);
    }
    MUST(rbk_physics_place_bodies(&physics, model, ROOM, bodies, ROOM));
    MUST(rbk_physics_pose_joints(&physics, bodies, ROOM, pose, model, ROOM));
    show_sums("posed", model, joint_count, 12);
}

int main(int argc, char** argv) {
    static uint64_t bytes[1 << 15];
    FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) return 2;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    MUST(rbk_open(bytes, size, RBK_OPEN_CHECKSUM, &asset));
    MUST(rbk_set_backend(&asset, rbk_get_backend(&asset)));
    joint_count = rbk_count(&asset, RBK_JOINT);
    EACH(i, joint_count) pose[i] = rbk_rest_pose(&asset)[i];
    skeleton();
    EACH(i, rbk_count(&asset, RBK_CLIP)) clip(i);
    mixer();
    EACH(i, rbk_count(&asset, RBK_TREE)) tree(i);
    EACH(i, rbk_count(&asset, RBK_MESH)) mesh(i);
    looks();
    EACH(i, rbk_count(&asset, RBK_PATH)) path(i);
    physics();
    return 0;
}
