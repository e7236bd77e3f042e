/* Plays a clip in a loop, and prints where one joint goes.
 *   rigbake bake samples/character.glb -o character.rbk && embed_c character.rbk walk head */
#include <stdio.h>
#include <stdlib.h>

#include "rbk/clip.h"

enum { kMostJoints = 1024 };

/* The runtime reads the file in place, so these bytes must outlive every handle. */
static void* read_file(const char* path, size_t* size) {
    FILE* file = fopen(path, "rb");
    if (!file) return NULL;
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    void* bytes = length > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    if (bytes) *size = fread(bytes, 1, (size_t)length, file);
    fclose(file);
    return bytes;
}

static rbk_status play(const void* bytes, size_t size, const char* clip_name, const char* joint_name) {
    static rbk_transform pose[kMostJoints];
    static rbk_matrix model[kMostJoints];
    rbk_asset asset;
    rbk_clip clip;
    rbk_status status = rbk_open(bytes, size, RBK_OPEN_CHECKSUM, &asset);
    if (status == RBK_OK) status = rbk_clip_get(&asset, rbk_find(&asset, RBK_CLIP, clip_name), &clip);
    if (status != RBK_OK) return status;
    const uint32_t joint = rbk_find(&asset, RBK_JOINT, joint_name);
    if (joint == RBK_NONE) return RBK_ERROR_NOT_FOUND;

    for (int frame = 0; frame <= 8; ++frame) {
        const double now = frame / 4.0, seconds = rbk_wrap_value(now, rbk_clip_duration(&clip), RBK_WRAP_LOOP);
        status = rbk_clip_sample(&clip, seconds, pose, kMostJoints);
        if (status == RBK_OK) status = rbk_local_to_model(&asset, pose, model, kMostJoints);
        if (status != RBK_OK) return status;
        const rbk_matrix* m = &model[joint];
        printf("%.2f s: %s at %.3f %.3f %.3f\n", now, joint_name, m->rows[0][3], m->rows[1][3], m->rows[2][3]);
    }
    return RBK_OK;
}

int main(int argc, char** argv) {
    size_t size = 0;
    void* bytes = argc == 4 ? read_file(argv[1], &size) : NULL;
    if (!bytes) return fputs("usage: embed_c FILE.rbk CLIP JOINT, with a file that can be read\n", stderr), 2;
    const rbk_status status = play(bytes, size, argv[2], argv[3]);
    if (status != RBK_OK) fprintf(stderr, "cannot play %s: %s\n", argv[1], rbk_status_text(status));
    free(bytes);
    return status != RBK_OK;
}
