/* Walks a character along a Bézier path. Its root motion gives the distance, so the feet do not slide; the path gives
 * the place and the heading.
 *
 *     rigbake bake samples/character.json samples/patrol.json -o guard.rbk
 *     walk_path guard.rbk [SPEED]
 */
#include <math.h>
#include <rbk.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_PER_SECOND = 60, MOST_FRAMES = 3600 * FRAMES_PER_SECOND, MOST_EVENTS = 8 };

typedef struct walker {
    rbk_asset asset;
    rbk_path path;
    rbk_player* player;
    rbk_pose_buffers pose;
    rbk_matrix* model;
    double distance;
} walker;

static void check(rbk_status status, const char* what) {
    if (status == RBK_OK) return;
    fprintf(stderr, "walk_path: %s: %s\n", what, rbk_status_text(status));
    exit(1);
}

static void* allocate(size_t size) {
    void* memory = malloc(size + 1);
    check(memory ? RBK_OK : RBK_ERROR_CAPACITY, "memory");
    return memory;
}

static void* read_file(const char* name, size_t* size) {
    FILE* file = fopen(name, "rb");
    const long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    check(length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? RBK_OK : RBK_ERROR_NOT_FOUND, name);
    void* bytes = allocate((size_t)length);
    *size = fread(bytes, 1, (size_t)length, file);
    fclose(file);
    return bytes;
}

/* A game would pass `place` and the model matrices to its renderer. This prints where a foot has come down. */
static void print_footprint(walker* self, const rbk_event* landing, double seconds) {
    rbk_path_point point;
    check(rbk_path_sample(&self->path, RBK_PATH_BY_DISTANCE, self->distance, RBK_WRAP_CLAMP, &point), "the path");
    const rbk_motion place = {{point.position[0], point.position[1], point.position[2]},
                              atan2f(point.tangent[0], point.tangent[2])};
    check(rbk_player_sample(self->player, &self->pose), "sampling");
    check(rbk_local_to_model(&self->asset, self->pose.joints, self->model, self->pose.joint_capacity), "the matrices");
    const uint32_t foot = rbk_find(&self->asset, RBK_JOINT, landing->name);
    if (foot == RBK_NONE) return;
    const rbk_motion to_foot = {{self->model[foot].rows[0][3], 0, self->model[foot].rows[2][3]}, 0};
    rbk_motion print = place;
    rbk_motion_append(&print, &to_foot);
    printf("%6.2f s %6.2f m  %s lands at x %6.2f, z %6.2f\n", seconds, self->distance, landing->name,
           print.translation[0], print.translation[2]);
}

static int walk(walker* self) {
    rbk_path_info info = {sizeof info};
    check(rbk_path_describe(&self->path, &info), "the path");
    int frame = 0, footsteps = 0;
    for (; self->distance < info.length && frame < MOST_FRAMES; ++frame) {
        rbk_event events[MOST_EVENTS];
        rbk_step step = {sizeof step, MOST_EVENTS, events};
        check(rbk_player_advance(self->player, 1.0 / FRAMES_PER_SECOND, &step), "advancing");
        self->distance += step.motion.translation[2]; /* The character faces +Z. */
        for (uint32_t i = 0; i < step.event_count; ++i) {
            if (!events[i].marker) continue;
            print_footprint(self, &events[i], (double)frame / FRAMES_PER_SECOND + events[i].after);
            ++footsteps;
        }
    }
    printf("walked %.1f m of %.1f m in %.1f s and %d steps\n", self->distance, info.length,
           (double)frame / FRAMES_PER_SECOND, footsteps);
    return self->distance >= info.length ? 0 : 1;
}

int main(int argc, char** argv) {
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "usage: walk_path FILE.rbk [SPEED]\n");
        return 2;
    }
    walker self = {0};
    size_t size = 0;
    void* bytes = read_file(argv[1], &size);
    check(rbk_open(bytes, size, 0, &self.asset), argv[1]);
    check(rbk_path_get(&self.asset, 0, &self.path), "the first path");
    rbk_tree tree;
    check(rbk_tree_get(&self.asset, 0, &tree), "the first tree");
    void* memory = allocate(rbk_player_size(&tree));
    check(rbk_player_create(&tree, memory, rbk_player_size(&tree), &self.player), "the player");
    const float speed = argc > 2 ? strtof(argv[2], NULL) : 0.8f;
    check(rbk_player_set_parameter(self.player, rbk_tree_find(&tree, RBK_PARAMETER, "speed"), speed),
          "the parameter 'speed'");
    self.pose.joint_capacity = rbk_count(&self.asset, RBK_JOINT);
    self.pose.joints = allocate(self.pose.joint_capacity * sizeof(rbk_transform));
    self.model = allocate(self.pose.joint_capacity * sizeof(rbk_matrix));

    const int status = walk(&self);

    free(self.model);
    free(self.pose.joints);
    free(memory);
    free(bytes);
    return status;
}
