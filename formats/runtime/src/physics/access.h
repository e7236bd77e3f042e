#pragma once

#include "../file.h"
#include "layout.h"

namespace rbk::detail {

inline const layout::PhysicsHeader& physics_header(const rbk_physics* physics) {
    return at<layout::PhysicsHeader>(physics->private_.chunk);
}

/// Null if there is no such element.
template <class Record>
const Record* physics_record(const rbk_physics* physics, layout::ArrayRef layout::PhysicsHeader::*array,
                             uint32_t index) {
    const layout::ArrayRef records = physics_header(physics).*array;
    return index < records.count ? &record<Record>(physics->private_.chunk, records, index) : nullptr;
}

}  // namespace rbk::detail
