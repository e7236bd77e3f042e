// A thin C++11 wrapper over rbk.h, whose comments hold the contracts. It only spares the capacities and the prefixes:
// a buffer is any container with data() and size(). `get()` gives the C handle, for the calls that are not wrapped.
#ifndef RBK_HPP
#define RBK_HPP

#include "rbk.h"

namespace rbk {

template <class Buffer>
uint32_t capacity_of(const Buffer& buffer) {
    return buffer.size() < RBK_NONE ? static_cast<uint32_t>(buffer.size()) : RBK_NONE;
}

/// The result of a lookup. Test it before anything else: no other call may be made on one that failed.
template <class CHandle>
class Handle {
public:
    explicit operator bool() const { return status_ == RBK_OK; }
    rbk_status status() const { return status_; }
    const CHandle* get() const { return &handle_; }

protected:
    CHandle handle_{};
    rbk_status status_ = RBK_ERROR_NOT_FOUND;
};

/// The bytes must outlive it, and everything taken from it.
class Asset : public Handle<rbk_asset> {
public:
    Asset() = default;
    Asset(const void* bytes, size_t size, uint32_t flags = 0) { status_ = rbk_open(bytes, size, flags, &handle_); }

    uint32_t count(rbk_kind kind) const { return rbk_count(get(), kind); }
    const char* name(rbk_kind kind, uint32_t index) const { return rbk_name(get(), kind, index); }
    uint32_t find(rbk_kind kind, const char* wanted) const { return rbk_find(get(), kind, wanted); }

    template <class Pose, class Matrices>
    rbk_status local_to_model(const Pose& pose, Matrices& model) const {
        const uint32_t capacity = pose.size() < model.size() ? capacity_of(pose) : capacity_of(model);
        return rbk_local_to_model(get(), pose.data(), model.data(), capacity);
    }
};

/// An object of an asset, found by index or by name.
template <class CHandle, rbk_kind kKind, rbk_status (*kGet)(const rbk_asset*, uint32_t, CHandle*)>
class Object : public Handle<CHandle> {
public:
    Object() = default;
    Object(const Asset& asset, uint32_t index) { this->status_ = kGet(asset.get(), index, &this->handle_); }
    /// A template, so that a literal 0 is an index.
    template <class Char>
    Object(const Asset& asset, const Char* name) : Object(asset, asset.find(kKind, name)) {}
};

class Clip : public Object<rbk_clip, RBK_CLIP, rbk_clip_get> {
public:
    using Object::Object;

    double duration() const { return rbk_clip_duration(get()); }

    template <class Pose>
    rbk_status sample(double seconds, Pose& pose, rbk_wrap wrap = RBK_WRAP_CLAMP) const {
        return rbk_clip_sample(get(), rbk_wrap_value(seconds, duration(), wrap), pose.data(), capacity_of(pose));
    }
    rbk_status sample_joint(double seconds, uint32_t joint, rbk_transform& local,
                            rbk_wrap wrap = RBK_WRAP_CLAMP) const {
        return rbk_clip_sample_joint(get(), rbk_wrap_value(seconds, duration(), wrap), joint, &local);
    }
    template <class Weights>
    rbk_status sample_morphs(double seconds, Weights& weights, rbk_wrap wrap = RBK_WRAP_CLAMP) const {
        return rbk_clip_sample_morphs(get(), rbk_wrap_value(seconds, duration(), wrap), weights.data(),
                                      capacity_of(weights));
    }
};

class Mesh : public Object<rbk_mesh, RBK_MESH, rbk_mesh_get> {
public:
    using Object::Object;

    rbk_mesh_info describe() const {
        rbk_mesh_info info{};
        info.size = sizeof(info);
        rbk_mesh_describe(get(), &info);
        return info;
    }

    template <class Matrices, class Palette>
    rbk_status palette(const Matrices& model, Palette& matrices, uint32_t level = 0) const {
        return rbk_mesh_palette(get(), level, model.data(), capacity_of(model), matrices.data(), capacity_of(matrices));
    }
    template <class Palette, class Weights, class Vertices>
    rbk_status skin(const Palette& matrices, const Weights& morphs, Vertices& vertices, uint32_t level = 0) const {
        const rbk_skin_job job{sizeof(rbk_skin_job),  level,           morphs.data(), capacity_of(morphs),
                               capacity_of(vertices), vertices.data(), nullptr};
        return rbk_mesh_skin(get(), matrices.data(), capacity_of(matrices), &job);
    }
};

class Path : public Object<rbk_path, RBK_PATH, rbk_path_get> {
public:
    using Object::Object;

    rbk_status sample(rbk_path_by by, double value, rbk_path_point& point, rbk_wrap wrap = RBK_WRAP_CLAMP) const {
        return rbk_path_sample(get(), by, value, wrap, &point);
    }
};

class Tree : public Object<rbk_tree, RBK_TREE, rbk_tree_get> {
public:
    using Object::Object;

    uint32_t find(rbk_kind kind, const char* name) const { return rbk_tree_find(get(), kind, name); }
    size_t player_size() const { return rbk_player_size(get()); }
};

/// Runs a tree in `player_size()` bytes of the caller's, which must outlive it.
class Player {
public:
    Player(const Tree& tree, void* memory, size_t size)
        : status_(rbk_player_create(tree.get(), memory, size, &player_)) {}

    explicit operator bool() const { return status_ == RBK_OK; }
    rbk_status status() const { return status_; }
    rbk_player* get() const { return player_; }

    rbk_status set(uint32_t parameter, float value) { return rbk_player_set_parameter(player_, parameter, value); }
    rbk_status advance(double seconds, rbk_step* step = nullptr) { return rbk_player_advance(player_, seconds, step); }

    template <class Pose, class Weights>
    rbk_status sample(Pose& pose, Weights& morphs) {
        const rbk_pose_buffers buffers{pose.data(), morphs.data(), capacity_of(pose), capacity_of(morphs)};
        return rbk_player_sample(player_, &buffers);
    }

private:
    rbk_player* player_ = nullptr;
    rbk_status status_;
};

}  // namespace rbk

#endif
