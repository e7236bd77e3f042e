# Builds the runtime for WebAssembly, and embeds it in rigbake_cli with the page's files and the shipped shaders.
find_program(RIGBAKE_WASM_CLANG NAMES clang++ clang DOC "A Clang that can target wasm32, for the preview page")
find_program(RIGBAKE_WASM_LD wasm-ld DOC "LLD's WebAssembly linker, for the preview page")

set(preview_runtime ${PROJECT_SOURCE_DIR}/formats/runtime)
set(preview_out ${CMAKE_CURRENT_BINARY_DIR}/preview)
set(preview_wasm "")
if(RIGBAKE_WASM_CLANG AND RIGBAKE_WASM_LD)
    set(preview_wasm ${preview_out}/rbk.wasm)
    file(GLOB_RECURSE preview_sources CONFIGURE_DEPENDS ${preview_runtime}/src/*.cpp)
    file(GLOB_RECURSE preview_headers CONFIGURE_DEPENDS ${preview_runtime}/*.h)
    file(MAKE_DIRECTORY ${preview_out})
    # The flags are its own: those of the main compiler, sanitizers above all, do not apply. Bulk memory turns memcpy
    # and memset into instructions, so the module imports nothing. It exports the C API as it is.
    add_custom_command(
        OUTPUT ${preview_wasm}
        COMMAND ${RIGBAKE_WASM_CLANG} --target=wasm32 -std=c++20 -O2 -msimd128 -mbulk-memory -ffreestanding
                -ffp-contract=off -fno-math-errno -fno-strict-aliasing -fno-exceptions -fno-rtti -fvisibility=hidden
                -nostdlib -fuse-ld=${RIGBAKE_WASM_LD} -Wl,--no-entry,--export-dynamic,--export=__heap_base,--strip-all
                -Wl,--stack-first,-z,stack-size=262144 ${preview_sources} -o ${preview_wasm}
        DEPENDS ${preview_sources} ${preview_headers}
        COMMENT "Building the runtime for WebAssembly"
        VERBATIM)
else()
    message(WARNING "clang or wasm-ld was not found, so `rigbake preview` will not work. Install clang and lld.")
endif()

file(GLOB preview_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/* ${preview_runtime}/shaders/*)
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
