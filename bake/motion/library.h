// Baked files whose clips play on another character, through the runtime's own binding.
#pragma once

#include <memory>
#include <optional>

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"
#include "rbk/library.h"

namespace rigbake {

/// An opened file and its name. Copies share the bytes.
struct BakedFile {
    std::string name;
    rbk_asset asset{};
    std::shared_ptr<const Bytes> bytes;  ///< Null if someone else keeps them.
};

/// The outcome of binding a library to a character. Both must outlive it, and moving it keeps handles valid.
class LibraryBinding {
public:
    LibraryBinding(const BakedFile& character, const BakedFile& library);
    LibraryBinding(LibraryBinding&&) = default;
    LibraryBinding& operator=(LibraryBinding&&) = default;

    /// Null if the runtime refuses the pair.
    const rbk_binding* get() const { return binding_; }

    /// Why it is refused, with the cure; empty if it is not.
    std::string refusal;
    /// What will not play as it was made: tracks that are skipped, and bones of another size or with other axes.
    Diagnostics remarks;
    rbk_binding_info info{sizeof(rbk_binding_info)};

private:
    Bytes memory_;
    rbk_binding* binding_ = nullptr;
};

/// Adds an error for each library that is refused, and the remarks on the rest.
void check_libraries(const BakedFile& character, std::span<const BakedFile> libraries, Diagnostics& diagnostics);

}  // namespace rigbake
