# Builds Scoria with cargo, for FetchContent and add_subdirectory, and gives the same targets as the packages do. As the
# top-level project it can install such a package. See docs/getting-started.md.
cmake_minimum_required(VERSION 3.21...4.0)

file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(scoria VERSION ${version} DESCRIPTION "A thin Vulkan backend with a C ABI" LANGUAGES CXX)

include(bindings/cmake/scoria-targets.cmake)
include(bindings/cmake/scoria-shaders.cmake)
include(bindings/cmake/build.cmake)
include(bindings/cmake/program.cmake)

scoria_add_targets("${libraries}" "${PROJECT_SOURCE_DIR}/include" "${soname}")
scoria_add_program("${program}")
set(scoria_SHADER_DIR "${PROJECT_SOURCE_DIR}/shaders/include" CACHE INTERNAL "The folder of scoria.glsl")
add_dependencies(scoria::program scoria_build_program)
add_dependencies(scoria::scoria scoria_build)
if(TARGET scoria::static)
    add_dependencies(scoria::static scoria_build)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(bindings/cmake/install.cmake)
endif()
