// A run, frame by frame, in the form that `preview --replay` reads.
#pragma once

#include "bake/simulate/arena.h"

namespace rigbake::simulate {

/// A longer run keeps only every second, third... step.
inline constexpr size_t kMostRecordedNumbers = 2'000'000;

/// It refers to the arena.
class Recorder {
public:
    Recorder(const Arena& arena, uint32_t steps);

    uint32_t steps_a_frame() const { return stride_; }
    void record(uint32_t step);
    /// `events` is a list of objects with a "time" and a "text".
    Value finish(const Value& events) &&;

private:
    const Arena& arena_;
    size_t body_count_;
    bool has_poses_ = false;
    uint32_t stride_ = 1;
    Value frames_ = Value::array(), poses_ = Value::array();
};

}  // namespace rigbake::simulate
