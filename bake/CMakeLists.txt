find_package(meshoptimizer REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
# Debian's QhullConfig.cmake also demands Qhull's programs, which the library's package does not bring.
find_library(QHULL_LIBRARY qhull_r REQUIRED)
find_path(QHULL_INCLUDE_DIR libqhull_r/libqhull_r.h REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_library(ASTC_LIBRARY astcenc REQUIRED)

rigbake_library(rigbake_bake . RECURSE PUBLIC rigbake_rbk rigbake::bullet
                PRIVATE meshoptimizer::meshoptimizer ${QHULL_LIBRARY} ${STB_LIBRARY} ${WEBP_LIBRARY} ${ASTC_LIBRARY})
target_include_directories(rigbake_bake SYSTEM PRIVATE ${QHULL_INCLUDE_DIR})
target_link_libraries(rigbake_bake PRIVATE Eigen3::Eigen)
set_source_files_properties(mesh/weights/field.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
