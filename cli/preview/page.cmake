# Embeds the runtime's WebAssembly in rigbake_cli with the page's files and the shipped shaders.
set(preview_runtime ${PROJECT_SOURCE_DIR}/formats/runtime)
set(preview_out ${CMAKE_CURRENT_BINARY_DIR}/preview)
set(preview_wasm "")
file(MAKE_DIRECTORY ${preview_out})
include(${preview_runtime}/js/package.cmake)
if(RIGBAKE_WASM_CLANG AND RIGBAKE_WASM_LD)
    set(preview_wasm ${preview_out}/rbk.wasm)
    rigbake_link_wasm(${preview_wasm} --export-dynamic)
else()
    message(WARNING "clang or wasm-ld was not found, so `rigbake preview` will not work. Install clang and lld.")
endif()

file(GLOB preview_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/* ${preview_runtime}/shaders/*
                                          ${preview_runtime}/js/src/*.js)
add_custom_command(
    OUTPUT ${preview_out}/embedded.cpp
    COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_LIST_DIR}/page -DSHADERS=${preview_runtime}/shaders
            -DWASM=${preview_wasm} -DOUTPUT=${preview_out}/embedded.cpp -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/embed.cmake ${preview_files} ${preview_wasm}
    COMMENT "Embedding the preview page"
    VERBATIM)
target_sources(rigbake_cli PRIVATE ${preview_out}/embedded.cpp)
set_source_files_properties(${preview_out}/embedded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# All that must exist before a tool can read the sources without building them, as clang-tidy does.
add_custom_target(generated_sources DEPENDS ${preview_out}/embedded.cpp)
add_dependencies(rigbake_cli generated_sources)
if(TARGET wasm_object)
    add_dependencies(generated_sources wasm_object)
endif()
