#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace rbk::bullet {

/// Values that keep their index and their address. An index is never given out twice, and costs one pointer once its
/// value has gone. Iteration visits the values that are left, in order.
template <class T>
class Slots {
public:
    uint32_t next_index() const { return static_cast<uint32_t>(slots_.size()); }
    const std::vector<uint32_t>& indices() const { return indices_; }
    /// Null if there is no such value.
    T* find(uint32_t index) const { return index < slots_.size() ? slots_[index].get() : nullptr; }
    T& operator[](uint32_t index) const { return *slots_[index]; }
    auto begin() const { return values_.begin(); }
    auto end() const { return values_.end(); }

    template <class... Arguments>
    T& add(Arguments&&... arguments) {
        indices_.push_back(next_index());
        slots_.push_back(std::make_unique<T>(std::forward<Arguments>(arguments)...));
        return values_.emplace_back(*slots_.back());
    }

    /// Destroys those for which `goes` returns true.
    template <class Goes>
    void remove_if(Goes goes) {
        std::erase_if(indices_, [&](uint32_t index) {
            if (goes(*slots_[index])) slots_[index].reset();
            return !slots_[index];
        });
        values_.clear();
        for (const uint32_t index : indices_) values_.emplace_back(*slots_[index]);
    }

private:
    std::vector<std::unique_ptr<T>> slots_;
    std::vector<uint32_t> indices_;
    std::vector<std::reference_wrapper<T>> values_;
};

}  // namespace rbk::bullet
