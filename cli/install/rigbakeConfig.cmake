# find_package(rigbake) gives the targets rigbake::runtime and rigbake::rigbake, and rigbake_add_assets.
include(${CMAKE_CURRENT_LIST_DIR}/rigbakeTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/rigbake_add_assets.cmake)
