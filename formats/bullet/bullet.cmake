# rigbake::bullet. It is exported apart from the runtime, so that find_package(rigbake) works without Bullet.
include(GNUInstallDirs)
include(${CMAKE_CURRENT_LIST_DIR}/rigbakeFindBullet.cmake)
if(NOT TARGET rigbake::bullet_libraries AND RIGBAKE_TOOL)
    message(FATAL_ERROR "Bullet was not found; install libbullet-dev")
elseif(NOT TARGET rigbake::bullet_libraries)
    return()
endif()

file(GLOB bullet_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(rigbake_bullet STATIC EXCLUDE_FROM_ALL ${bullet_sources})
add_library(rigbake::bullet ALIAS rigbake_bullet)
set_target_properties(rigbake_bullet PROPERTIES EXPORT_NAME bullet POSITION_INDEPENDENT_CODE ON)
target_compile_features(rigbake_bullet INTERFACE cxx_std_17)
target_include_directories(rigbake_bullet PRIVATE ${CMAKE_CURRENT_LIST_DIR}/../..
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_LIST_DIR}/include>
                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(rigbake_bullet PUBLIC rigbake::runtime PRIVATE rigbake::bullet_libraries)
# GCC takes a switch in Bullet's btBoxShape.h, which has no default, for a value that is never set.
target_compile_options(rigbake_bullet PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

if(RIGBAKE_TOOL)
    set(bullet_config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rigbake)
    install(TARGETS rigbake_bullet EXPORT rigbake_bullet)
    install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/include/ TYPE INCLUDE)
    install(EXPORT rigbake_bullet NAMESPACE rigbake:: FILE rigbakeBulletTargets.cmake DESTINATION ${bullet_config_folder})
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/rigbakeFindBullet.cmake DESTINATION ${bullet_config_folder})
endif()
