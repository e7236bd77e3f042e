find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF QUIET)
if(NOT TinyGLTF_FOUND)
    # Its header is all of it. Images are never decoded there.
    find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED DOC "The folder that holds tiny_gltf.h")
    file(CONFIGURE OUTPUT tiny_gltf.cpp CONTENT "#include <nlohmann/json.hpp>
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#include <tiny_gltf.h>\n")
    add_library(rigbake_tinygltf STATIC ${CMAKE_CURRENT_BINARY_DIR}/tiny_gltf.cpp)
    add_library(TinyGLTF::TinyGLTF ALIAS rigbake_tinygltf)
    target_include_directories(rigbake_tinygltf SYSTEM PUBLIC ${TINYGLTF_INCLUDE_DIR})
    target_compile_definitions(rigbake_tinygltf PUBLIC TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
    target_link_libraries(rigbake_tinygltf PRIVATE nlohmann_json::nlohmann_json)
endif()
find_package(meshoptimizer REQUIRED)
find_package(draco REQUIRED)
if(NOT WIN32)  # where cli/system/windows stands in for it
    find_package(Iconv REQUIRED)
endif()
find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)

# The catalogue of diagnostic codes is gathered from their definitions, so that none can be left out of it.
file(GLOB code_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} base/codes/*.h)
foreach(header IN LISTS code_headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
    file(READ ${PROJECT_SOURCE_DIR}/${header} text)
    string(REGEX MATCHALL "constexpr Code k[A-Za-z0-9]+" found "${text}")
    list(TRANSFORM found REPLACE "constexpr Code " "codes::")
    list(APPEND all_codes ${found})
    string(APPEND code_includes "#include \"${header}\"\n")
endforeach()
list(JOIN all_codes ", " all_codes)
file(CONFIGURE OUTPUT generated/all_codes.h
     CONTENT "${code_includes}namespace rigbake {\ninline constexpr Code kAllCodes[] = {${all_codes}};\n}\n")

rigbake_library(rigbake_base base PUBLIC fmt::fmt PRIVATE $<TARGET_NAME_IF_EXISTS:Iconv::Iconv> ${UTF8PROC_LIBRARY})
target_include_directories(rigbake_base SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
target_include_directories(rigbake_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
rigbake_library(rigbake_scene scene PUBLIC rigbake_base)
rigbake_library(rigbake_json json PUBLIC rigbake_scene PRIVATE nlohmann_json::nlohmann_json)
rigbake_library(rigbake_gltf gltf RECURSE PUBLIC rigbake_scene
                PRIVATE rigbake_json nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF meshoptimizer::meshoptimizer
                        draco::draco)
rigbake_library(rigbake_fbx fbx RECURSE PUBLIC rigbake_scene PRIVATE rigbake_json ZLIB::ZLIB)
rigbake_library(rigbake_bvh bvh PUBLIC rigbake_scene)
rigbake_library(rigbake_svg svg PUBLIC rigbake_scene PRIVATE pugixml::pugixml ZLIB::ZLIB)
rigbake_library(rigbake_import . PUBLIC rigbake_scene
                PRIVATE rigbake_json rigbake_gltf rigbake_fbx rigbake_bvh rigbake_svg)
rigbake_library(rigbake_rbk rbk PUBLIC rigbake_scene rigbake::runtime)
include(bullet/bullet.cmake)
