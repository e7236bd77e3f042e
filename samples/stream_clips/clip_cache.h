// A small cache of clip files, which a thread of its own loads while the game goes on.
#pragma once

#include <rbk.h>

#include <condition_variable>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

/// The bytes of a file, or none if it cannot be read.
std::vector<char> read_whole_file(const std::string& path);

class ClipCache {
public:
    enum class Result { kLoading, kReady, kFailed };

    /// `character` and `mixer` must outlive the cache, and `capacity` counts files.
    ClipCache(const rbk_asset& character, const rbk_mixer& mixer, size_t capacity);
    ~ClipCache();

    /// Never waits for the disk: ask again on a later frame until the file's first clip is ready, or `status` says why
    /// it cannot be. The clip must be given to the mixer before the next call. Use one thread, the mixer's.
    Result fetch(const std::string& path, rbk_clip& clip, rbk_status& status);

    size_t loads() const { return loads_; }

private:
    struct Entry {
        std::string path;
        bool loaded = false;  ///< Until then the fields below belong to the loading thread.
        std::vector<char> bytes;
        rbk_asset asset{};
        rbk_status status = RBK_OK;
    };

    bool make_room();
    void load_until_stopped();

    const rbk_asset& character_;
    const rbk_mixer& mixer_;
    size_t capacity_, loads_ = 0;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::list<Entry> entries_;  ///< The least recently used first. A list, so that entries never move.
    bool stopping_ = false;
    std::thread loader_;
};
