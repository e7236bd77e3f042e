#include <filesystem>

#include "tests/project/consumer.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

// Prints where the hips are at the end of the clip: at (0, 0.1, 0.6) in the test rig.
constexpr const char* kPlayer = R"(
#include <rbk.h>
#include <stdio.h>
int main(int argc, char** argv) {
    static uint64_t bytes[8192];
    size_t size = fread(bytes, 1, sizeof bytes, fopen(argv[argc - 1], "rb"));
    rbk_asset asset;
    rbk_clip clip;
    rbk_transform hips;
    if (rbk_open(bytes, size, RBK_OPEN_CHECKSUM, &asset) || rbk_clip_get(&asset, 0, &clip) ||
        rbk_clip_sample_joint(&clip, 0.5, rbk_find(&asset, RBK_JOINT, "Hips"), &hips)) return 1;
    printf("hips at %.3f %.3f\n", hips.translation[1], hips.translation[2]);
})";

void write_game(const Scratch& folder, const std::string& lists) {
    folder.write("game/play.c", kPlayer);
    folder.write("game/CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.21)\nproject(game C)\n" + lists +
                     "\nadd_executable(play play.c)\ntarget_link_libraries(play rigbake::runtime)\n");
    write_split_gltf(folder, "game/art/hero", "game/art/hero #1 $é.bin", "hero%20%231%20$é.bin");
    write_split_gltf(folder, "game/art/my villain", "game/art/villain.bin", "villain.bin");
}

class AddAssets : public testing::TestWithParam<const char*> {};

TEST_P(AddAssets, RebakesJustTheAssetWhoseBufferWasTouched) {
    const Scratch folder;
    write_game(folder,
               "find_package(rigbake 0.1 REQUIRED)\n"
               "rigbake_add_assets(assets ALL SOURCES art/hero.gltf \"art/my villain.gltf\" OUTPUT_FOLDER baked)");
    if (GetParam() == std::string("Ninja")) {
        // CMake drops the escapes of # and $ when it passes a depfile to Ninja, which then bakes every time.
        std::filesystem::remove(folder / "game/art/hero #1 $é.bin");
        write_split_gltf(folder, "game/art/hero", "game/art/hero é.bin", "hero%20é.bin");
    }
    const Outcome first = run_script(R"(cmake --install "$1" --prefix "$PWD/prefix"
        cmake -S game -B out -G "$2" -DCMAKE_PREFIX_PATH="$PWD/prefix" && cmake --build out && out/play out/baked/art/hero.rbk)",
                                     folder.path(), {build_path(""), GetParam()});
    ASSERT_TRUE(succeeded(first));
    EXPECT_TRUE(mentions(first.out, {"Baking art/hero.rbk", "Baking art/my villain.rbk", "hips at 0.100 0.600"}));
    EXPECT_FALSE(mentions(run_script("cmake --build out", folder.path()).out, {"Baking"}));

    const Outcome again = run_script("sleep 0.05; touch game/art/hero*.bin; cmake --build out", folder.path());
    ASSERT_TRUE(succeeded(again));
    EXPECT_TRUE(mentions(again.out, {"Baking art/hero.rbk"}));
    EXPECT_FALSE(mentions(again.out, {"villain"}));
}

INSTANTIATE_TEST_SUITE_P(Install, AddAssets, testing::Values("Ninja", "Unix Makefiles"),
                         [](const auto& generator) { return generator.index == 0 ? "Ninja" : "Make"; });

TEST(Install, ASampleBuildsOnItsOwn) {
    const Scratch folder;
    const Outcome played = run_script(R"(cmake --install "$1" --prefix "$PWD/prefix"
        samples=prefix/share/doc/rigbake/samples
        cmake -S $samples/embed_c -B out -G Ninja -Werror=dev -DCMAKE_PREFIX_PATH="$PWD/prefix" && cmake --build out
        prefix/bin/rigbake bake $samples/character.glb --only-clips walk -o a.rbk && out/embed_c a.rbk walk head)",
                                      folder.path(), {build_path("")});
    ASSERT_TRUE(succeeded(played));
    EXPECT_TRUE(mentions(played.out, {"1.25 s: head at"}));
}

TEST(Install, ThePackagesBakeAndPlay) {
    const Scratch folder;
    write_game(folder, "");
    const Outcome made = run_script(R"sh(cpack --config "$1/CPackConfig.cmake" -B "$PWD/packages"
        dpkg-deb --field packages/*.deb Depends
        dpkg-deb --extract packages/*.deb deb && mkdir tar && tar -xf packages/*.tar.gz -C tar --strip-components 1
        for prefix in deb/usr tar; do
            $prefix/bin/rigbake bake game/art/hero.gltf -o hero.rbk --quiet
            cc game/play.c -o play $(PKG_CONFIG_PATH=$(dirname "$(find $prefix -name rigbake.pc)") pkg-config --cflags --libs rigbake)
            echo "$prefix: $(./play hero.rbk)"
            grep -q -F 'dry\-run' $prefix/share/man/man1/rigbake.1
            test -s $prefix/share/bash-completion/completions/rigbake
        done)sh",
                                    folder.path(), {build_path("")});
    ASSERT_TRUE(succeeded(made));
    EXPECT_TRUE(mentions(
        made.out, {"deb/usr: hips at 0.100 0.600", "tar: hips at 0.100 0.600", "libtinygltf", "libmeshoptimizer"}));
}

TEST(Install, FetchContentGivesTheRuntimeAndBakesWithAToolOnThePath) {
    const Scratch folder;
    write_game(folder, "include(FetchContent)\nFetchContent_Declare(rigbake GIT_REPOSITORY file://" +
                           (folder / "origin") +
                           " GIT_TAG main)\nFetchContent_MakeAvailable(rigbake)\nrigbake_add_assets(assets ALL SOURCES "
                           "art/hero.gltf)");
    // Every search for a package or a library is sent to an empty folder.
    const Outcome built = run_script(R"(mkdir origin && cp -r "$1"/{CMakeLists.txt,formats,bake,cli} origin
        git -C origin init -qb main && git -C origin add .
        git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm test
        PATH="$2:$PATH" cmake -S game -B out -G Ninja -DCMAKE_FIND_ROOT_PATH="$PWD/nothing" -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,LIBRARY,INCLUDE}=ONLY
        cmake --build out && out/play out/art/hero.rbk
        cmake -S game -B with_bullet -G Ninja -DRIGBAKE_PROGRAM="$2/rigbake" && ninja -C with_bullet -n rigbake_bullet)",
                                     folder.path(), {source_path(""), build_path("")});
    ASSERT_TRUE(succeeded(built));
    EXPECT_TRUE(mentions(built.out, {"hips at 0.100 0.600"}));
}

}  // namespace
}  // namespace rigbake::test
