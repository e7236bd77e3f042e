find_package(meshoptimizer REQUIRED)

rigbake_library(rigbake_bake . RECURSE PUBLIC rigbake_rbk PRIVATE rigbake::bullet meshoptimizer::meshoptimizer)
include(physics/libraries.cmake OPTIONAL)
