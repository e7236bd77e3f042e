#include "formats/import.h"

#include "tests/support/expect.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

Diagnostics refusal_of(std::string_view content) {
    MemoryFiles files;
    Diagnostics found;
    EXPECT_FALSE(import_file({"a.glb", bytes_of(content), files}, found));
    return found;
}

TEST(Import, GoesByContentAndNotByName) {
    MemoryFiles files;
    for (const char* name : {"cases/bvh_windows_text.bvh", "cases/byte_order_mark.gltf", "cases/weights_u8.glb",
                             "paths/helix.json", "paths/inkscape_mm.svg"}) {
        Diagnostics found;
        EXPECT_TRUE(import_file({"wrong.fbx", read_file(source_path(std::string("tests/data/") + name)), files}, found))
            << name << listed(found);
    }
}

TEST(Import, RefusesOtherFormatsByNameWithTheWayOut) {
    EXPECT_TRUE(
        raised(refusal_of("<?xml version=\"1.0\"?>\n<COLLADA>"), codes::kUnsupportedFormat, {"Collada", "export"}));
    EXPECT_TRUE(raised(refusal_of("#usda 1.0\n"), codes::kUnsupportedFormat, {"USD", "export"}));
    EXPECT_TRUE(raised(refusal_of("PXR-USDC"), codes::kUnsupportedFormat, {"USD", "export"}));
    EXPECT_TRUE(raised(refusal_of("BLENDER-v402"), codes::kUnsupportedFormat, {".blend", "Export"}));
    EXPECT_TRUE(raised(refusal_of(R"({"asset": {"version": "1.0"}})"), codes::kUnsupportedFormat, {"glTF 1"}));
    EXPECT_TRUE(
        raised(refusal_of("version https://git-lfs.github.com/spec/v1\n"), codes::kLfsPointer, {"git lfs pull"}));
    EXPECT_TRUE(raised(refusal_of("\n<!DOCTYPE html><svg></svg>"), codes::kUnsupportedFormat, {"web page"}));
    EXPECT_TRUE(raised(refusal_of("```json\n{}\n```"), codes::kUnsupportedFormat, {"Markdown"}));
    EXPECT_TRUE(raised(refusal_of(""), codes::kTruncated, {"empty"}));
}

}  // namespace
}  // namespace rigbake::test
