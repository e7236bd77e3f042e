#pragma once

#include "formats/base/fields.h"

namespace rigbake {

/// Reads a value that may be one item or a list of them.
template <class Item, class Read>
ReadValue one_or_many(std::vector<Item>& items, Read read) {
    return [&items, read](const Value& value, const Cursor& at) {
        items.clear();
        if (!value.is_array()) return read(value, at, items.emplace_back());
        bool ok = true;
        for (size_t i = 0; i < value.items().size(); ++i) ok = read(value[i], at.item(i), items.emplace_back()) && ok;
        return ok;
    };
}

}  // namespace rigbake
