#include "cli/system/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace rigbake {
namespace {

// How many loops enclose the task that this thread is running.
thread_local unsigned loop_depth = 0;

class ThreadPool {
public:
    explicit ThreadPool(unsigned threads) : wanted_(threads - 1) {}
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    ~ThreadPool() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        changed_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

    void run(size_t count, const std::function<void(size_t)>& task) {
        Loop loop{task, count, loop_depth};
        std::unique_lock lock(mutex_);
        while (workers_.size() < wanted_) workers_.emplace_back([this] { work(); });
        open_.push_back(&loop);
        changed_.notify_all();
        while (loop.next < loop.count || loop.running > 0) {
            // While it waits, a thread helps only with inner loops: an outer task would keep its own asset waiting.
            Loop* chosen = loop.next < loop.count ? &loop : outermost(loop.depth + 1);
            chosen ? step(*chosen, lock) : changed_.wait(lock);
        }
        if (loop.failure) std::rethrow_exception(loop.failure);
    }

private:
    struct Loop {
        const std::function<void(size_t)>& task;
        size_t count;
        unsigned depth;
        size_t next = 0, running = 0;
        std::exception_ptr failure;
    };

    // Outer tasks are the larger ones, so taking them first needs the least hand-over.
    Loop* outermost(unsigned least_depth) const {
        Loop* best = nullptr;
        for (Loop* loop : open_) {
            if (loop->depth >= least_depth && (!best || loop->depth < best->depth)) best = loop;
        }
        return best;
    }

    void step(Loop& loop, std::unique_lock<std::mutex>& lock) {
        const size_t index = loop.next++;
        if (loop.next == loop.count) std::erase(open_, &loop);
        ++loop.running;
        const bool skip = loop.failure != nullptr;
        lock.unlock();
        const unsigned outer_depth = std::exchange(loop_depth, loop.depth + 1);
        std::exception_ptr failure;
        try {
            if (!skip) loop.task(index);
        } catch (...) {
            failure = std::current_exception();
        }
        loop_depth = outer_depth;
        lock.lock();
        if (!loop.failure) loop.failure = failure;
        if (--loop.running == 0 && loop.next == loop.count) changed_.notify_all();
    }

    void work() {
        std::unique_lock lock(mutex_);
        while (!stopping_) {
            Loop* loop = outermost(0);
            loop ? step(*loop, lock) : changed_.wait(lock);
        }
    }

    const size_t wanted_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Loop*> open_;  ///< Those with tasks that nobody has taken.
    std::vector<std::thread> workers_;
    bool stopping_ = false;
};

}  // namespace

ParallelFor make_parallel_for(unsigned threads) {
    if (threads <= 1) return Context{}.parallel_for;
    return [pool = std::make_shared<ThreadPool>(threads)](size_t count, const std::function<void(size_t)>& task) {
        if (count == 1) task(0);
        if (count > 1) pool->run(count, task);
    };
}

}  // namespace rigbake
