# find_package(rigbake) gives the targets rigbake::runtime and rigbake::rigbake, and rigbake_add_assets.
include(${CMAKE_CURRENT_LIST_DIR}/rigbakeTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/rigbake_add_assets.cmake)

# Where Bullet is installed it gives rigbake::bullet too, which `COMPONENTS bullet` insists on.
include(${CMAKE_CURRENT_LIST_DIR}/rigbakeFindBullet.cmake)
if(TARGET rigbake::bullet_libraries)
    include(${CMAKE_CURRENT_LIST_DIR}/rigbakeBulletTargets.cmake)
    set(rigbake_bullet_FOUND TRUE)
elseif(rigbake_FIND_REQUIRED_bullet)
    set(rigbake_FOUND FALSE)
    set(rigbake_NOT_FOUND_MESSAGE "rigbake::bullet needs Bullet; install libbullet-dev")
endif()
