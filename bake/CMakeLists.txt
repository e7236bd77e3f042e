find_package(meshoptimizer REQUIRED)

rigbake_library(rigbake_bake . RECURSE PUBLIC rigbake_rbk PRIVATE meshoptimizer::meshoptimizer)
include(physics/libraries.cmake OPTIONAL)
