find_package(Threads REQUIRED)
add_executable(stream_clips stream_clips.cpp clip_cache.cpp)
target_link_libraries(stream_clips PRIVATE rigbake::runtime Threads::Threads)

if(RIGBAKE_TESTS)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH samples)
    function(bake_for_stream_clips name)
        add_test(NAME stream_clips.bake_${name} COMMAND rigbake bake ${samples}/character.glb --no-meshes ${ARGN}
                                                        -o ${name}.rbk)
        set_tests_properties(stream_clips.bake_${name} PROPERTIES FIXTURES_SETUP stream_clips)
    endfunction()
    bake_for_stream_clips(body --no-clips)
    bake_for_stream_clips(stranger --only-clips run --joint-names hips=pelvis)
    foreach(clip idle walk run wave)
        bake_for_stream_clips(${clip} --only-clips ${clip})
    endforeach()
    # With room for three files, the second walk is still there and the second idle is not.
    add_test(NAME stream_clips COMMAND stream_clips body.rbk idle.rbk walk.rbk run.rbk walk.rbk wave.rbk stranger.rbk
                                       idle.rbk)
    set_tests_properties(stream_clips PROPERTIES FIXTURES_REQUIRED stream_clips PASS_REGULAR_EXPRESSION
                         "stranger.rbk: baked for a different skeleton.*played 6 of 7 clips with 6 loads")
endif()
