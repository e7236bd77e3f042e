// The matrices that skinning starts from. Part of skin.h.

void make_palette(PaletteSource source, const rbk_matrix* model, uint32_t count, rbk_matrix* palette) {
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t slot = source.slots[i];
        const rbk_matrix &joint = model[source.joints[slot]], &bind = source.inverse_binds[slot];
        const F8 a = load_repeated(bind.rows[0]), b = load_repeated(bind.rows[1]), c = load_repeated(bind.rows[2]);
        const F8 upper = load_halves(joint.rows[0], joint.rows[1]), lower = load_repeated(joint.rows[2]);
        store_halves(palette[i].rows[0], palette[i].rows[1], rows_times(upper, a, b, c));
        store_low(palette[i].rows[2], rows_times(lower, a, b, c));
    }
}

void listed_to_model(const rbk_transform* pose, const uint16_t* parents, const uint16_t* joints, uint32_t count,
                     rbk_matrix* model) {
    alignas(32) float rows[3][4][8];
    rbk_transform gathered[8];
    for (uint32_t done = 0; done < count; done += 8) {
        const uint32_t some = count - done < 8 ? count - done : 8;
        for (uint32_t i = 0; i < 8; ++i) gathered[i] = pose[joints[done + (i < some ? i : 0)]];
        local_matrices(gathered, rows);
        for (uint32_t i = 0; i < some; ++i) {
            const uint32_t joint = joints[done + i];
            attach_to_parent(rows, i, parents[joint], model, model[joint]);
        }
    }
}
