# On its own, this folder builds against an installed rigbake.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.20)
    project(embed_c C)
    find_package(rigbake REQUIRED)
endif()

add_executable(embed_c main.c)
target_link_libraries(embed_c PRIVATE rigbake::runtime)
set_target_properties(embed_c PROPERTIES C_STANDARD 99)

if(RIGBAKE_TESTS)
    add_test(NAME Sample.EmbedC
             COMMAND sh -c "\"$0\" bake \"$1\" -o character.rbk --quiet && \"$2\" character.rbk walk head"
                     $<TARGET_FILE:rigbake> ${PROJECT_SOURCE_DIR}/samples/character.glb $<TARGET_FILE:embed_c>)
    # Where the source has the head a quarter of a second into the one-second clip.
    set_tests_properties(Sample.EmbedC PROPERTIES PASS_REGULAR_EXPRESSION "1.25 s: head at 0.012 1.024 0.217")
endif()
