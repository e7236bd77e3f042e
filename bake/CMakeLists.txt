find_package(meshoptimizer REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
# Debian's QhullConfig.cmake also demands Qhull's programs, which the library's package does not bring.
find_library(QHULL_LIBRARY qhull_r REQUIRED)
find_path(QHULL_INCLUDE_DIR libqhull_r/libqhull_r.h REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
option(RIGBAKE_ASTC "Encode ASTC textures, with Arm's astcenc" ON)
if(RIGBAKE_ASTC)
    find_library(ASTC_LIBRARY astcenc REQUIRED)
else()
    set_source_files_properties(texture/astc.cpp PROPERTIES HEADER_FILE_ONLY ON)
    add_compile_definitions(RIGBAKE_NO_ASTC)
endif()

rigbake_library(rigbake_bake . RECURSE PUBLIC rigbake_rbk rigbake::bullet
                PRIVATE meshoptimizer::meshoptimizer ${QHULL_LIBRARY} ${STB_LIBRARY} ${WEBP_LIBRARY} ${ASTC_LIBRARY})
target_include_directories(rigbake_bake SYSTEM PRIVATE ${QHULL_INCLUDE_DIR})
target_link_libraries(rigbake_bake PRIVATE Eigen3::Eigen)
set_source_files_properties(mesh/weights/field.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(RIGBAKE_SANITIZE)
    # These cost a quarter of the compile time. They are kept where raw bytes are read: in formats/.
    target_compile_options(rigbake_bake PRIVATE -fno-sanitize=null,alignment,object-size,vptr,pointer-overflow)
endif()
