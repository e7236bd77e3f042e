# The runtime as WebAssembly, and the target npm_package, which writes rigbake-VERSION.tgz into the build folder.
find_program(RIGBAKE_WASM_CLANG NAMES clang++ clang DOC "A Clang that can target wasm32")
find_program(RIGBAKE_WASM_LD wasm-ld DOC "LLD's WebAssembly linker")
if(NOT RIGBAKE_WASM_CLANG OR NOT RIGBAKE_WASM_LD)
    return()
endif()

set(js ${CMAKE_CURRENT_LIST_DIR})
set(wasm_object ${CMAKE_CURRENT_BINARY_DIR}/rbk_wasm.o)
file(GLOB_RECURSE wasm_sources CONFIGURE_DEPENDS ${js}/../src/*.cpp)
file(GLOB_RECURSE wasm_headers CONFIGURE_DEPENDS ${js}/../src/*.h ${js}/../include/*.h)
list(FILTER wasm_sources EXCLUDE REGEX "/simd/scalar\\.cpp$")
# The flags are its own: those of the main compiler, sanitizers above all, do not apply. Bulk memory turns memcpy and
# memset into instructions, so the module imports nothing.
set(wasm_compiler ${RIGBAKE_WASM_CLANG} --target=wasm32 -std=c++20 -msimd128 -mbulk-memory -mnontrapping-fptoint
                  -msign-ext -ffreestanding -DRBK_ONLY_SIMD -ffp-contract=off -fno-math-errno -fno-strict-aliasing
                  -fno-exceptions -fno-rtti -fvisibility=hidden -nostdlib)
set(wasm_link_flags --no-entry --export=__heap_base --strip-all --compress-relocations --stack-first -z stack-size=262144)
add_custom_command(
    OUTPUT ${wasm_object}
    COMMAND ${wasm_compiler} -O2 -fuse-ld=${RIGBAKE_WASM_LD} -Wl,--relocatable ${wasm_sources} -o ${wasm_object}
    DEPENDS ${wasm_sources} ${wasm_headers}
    COMMENT "Building the runtime for WebAssembly"
    VERBATIM)
add_custom_target(wasm_object DEPENDS ${wasm_object})

# rigbake_link_wasm(OUTPUT FLAG...): the flags say which calls it exports.
function(rigbake_link_wasm output)
    add_custom_command(OUTPUT ${output} DEPENDS ${wasm_object} VERBATIM
                       COMMAND ${RIGBAKE_WASM_LD} ${wasm_link_flags} ${ARGN} ${wasm_object} -o ${output})
endfunction()

# The package's module holds only the calls that its code makes, and only its kernels are built for speed.
file(GLOB_RECURSE js_sources CONFIGURE_DEPENDS ${js}/src/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${js_sources})
foreach(source IN LISTS js_sources)
    file(READ ${source} text)
    string(REGEX MATCHALL "c\\.rbk_[a-z_]+" found "${text}")
    list(APPEND js_calls ${found})
endforeach()
list(REMOVE_DUPLICATES js_calls)
list(TRANSFORM js_calls REPLACE "^c\\." "--export=")
set(package_link_flags ${wasm_link_flags} ${js_calls})
list(JOIN package_link_flags "," package_link_flags)
set(wasm_kernels ${js}/../src/simd/simd128.cpp)
set(wasm_others ${wasm_sources})
list(FILTER wasm_others EXCLUDE REGEX "/simd/")
add_custom_command(
    OUTPUT package.wasm
    COMMAND ${wasm_compiler} -O2 -c ${wasm_kernels} -o package_kernels.o
    COMMAND ${wasm_compiler} -Oz -flto -fuse-ld=${RIGBAKE_WASM_LD} -Wl,${package_link_flags} ${wasm_others}
            package_kernels.o -o package.wasm
    DEPENDS ${wasm_sources} ${wasm_headers} ${js_sources}
    VERBATIM)

# TypeScript checks the sources as it writes their types.
set(staged ${PROJECT_BINARY_DIR}/npm)
file(MAKE_DIRECTORY ${staged})
add_custom_target(npm_package
    COMMAND ${CMAKE_COMMAND} -E rm -rf src types
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${js}/src src
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_BINARY_DIR}/package.wasm src/rbk.wasm
    COMMAND ${CMAKE_COMMAND} -E copy ${js}/package.json ${js}/tsconfig.json ${PROJECT_SOURCE_DIR}/LICENSE .
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/docs/three.md README.md
    COMMAND npm pkg set version=${PROJECT_VERSION}
    COMMAND npm install --prefer-offline --no-audit --no-fund --loglevel=error
    COMMAND npx tsc
    COMMAND npm pack --loglevel=error --pack-destination ${PROJECT_BINARY_DIR}
    DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package.wasm
    WORKING_DIRECTORY ${staged}
    VERBATIM)
