#include "clip_cache.h"

#include <algorithm>
#include <fstream>
#include <sstream>

std::vector<char> read_whole_file(const std::string& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string text = contents.str();
    return {text.begin(), text.end()};
}

ClipCache::ClipCache(const rbk_asset& character, const rbk_mixer& mixer, size_t capacity)
    : character_(character), mixer_(mixer), capacity_(capacity), loader_([this] { load_until_stopped(); }) {}

ClipCache::~ClipCache() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_one();
    loader_.join();
}

ClipCache::Result ClipCache::fetch(const std::string& path, rbk_clip& clip, rbk_status& status) {
    const std::lock_guard lock(mutex_);
    const auto entry =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& each) { return each.path == path; });
    if (entry == entries_.end()) {
        if (make_room()) {
            entries_.push_back({path});
            ++loads_;
            wake_.notify_one();
        }
        return Result::kLoading;
    }
    if (!entry->loaded) return Result::kLoading;
    entries_.splice(entries_.end(), entries_, entry);
    status = entry->status == RBK_OK ? rbk_clip_bind(&character_, &entry->asset, 0, &clip) : entry->status;
    return status == RBK_OK ? Result::kReady : Result::kFailed;
}

// A file that is still fading out cannot go, so a full cache may have to wait for a fade to end.
bool ClipCache::make_room() {
    if (entries_.size() < capacity_) return true;
    const auto spare = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& each) {
        return each.loaded && (each.status != RBK_OK || !rbk_mixer_uses(&mixer_, &each.asset));
    });
    if (spare == entries_.end()) return false;
    entries_.erase(spare);
    return true;
}

void ClipCache::load_until_stopped() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        const auto entry =
            std::find_if(entries_.begin(), entries_.end(), [](const Entry& each) { return !each.loaded; });
        if (entry == entries_.end()) {
            wake_.wait(lock);
            continue;
        }
        lock.unlock();
        entry->bytes = read_whole_file(entry->path);
        entry->status = entry->bytes.empty()
                            ? RBK_ERROR_NOT_FOUND
                            : rbk_open(entry->bytes.data(), entry->bytes.size(), RBK_OPEN_CHECKSUM, &entry->asset);
        lock.lock();
        entry->loaded = true;
    }
}
