# A host's project. It takes Scoria from the git repository at SCORIA_URL where that is given, else from a package.
# The tests copy samples/c/minimal.c here.
cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES C)

if(SCORIA_URL)
    include(FetchContent)
    FetchContent_Declare(scoria GIT_REPOSITORY "${SCORIA_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(scoria)
else()
    find_package(scoria ${SCORIA_VERSION} CONFIG REQUIRED COMPONENTS static)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_executable(minimal-shared minimal.c)
target_link_libraries(minimal-shared PRIVATE scoria::scoria)

add_executable(version version.c)
target_link_libraries(version PRIVATE scoria::scoria)

add_executable(minimal-static minimal.c)
target_link_libraries(minimal-static PRIVATE scoria::static)

add_executable(minimal-with-allocator minimal.c allocator.c)
target_link_libraries(minimal-with-allocator PRIVATE scoria::static)

if(MINGW)
    add_custom_command(TARGET minimal-shared POST_BUILD COMMAND_EXPAND_LISTS VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_RUNTIME_DLLS:minimal-shared> $<TARGET_FILE_DIR:minimal-shared>)
    target_link_options(minimal-static PRIVATE -static)
    target_link_options(minimal-with-allocator PRIVATE -static)
endif()

add_custom_target(shader ALL VERBATIM
    COMMAND glslc --target-env=vulkan1.3 -I "${scoria_SHADER_DIR}" "${PROJECT_SOURCE_DIR}/host.vert" -o host.spv)

# The package for Windows has no program that runs on Linux.
if(NOT CMAKE_CROSSCOMPILING)
    # The shader finds its include only once this has copied it.
    set(written "${PROJECT_SOURCE_DIR}/shaders/common/scale.inc")
    set(generated "${PROJECT_BINARY_DIR}/generated")
    add_custom_command(OUTPUT "${generated}/scale.inc" DEPENDS "${written}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy "${written}" "${generated}/scale.inc")
    scoria_add_shader(minimal-shared shaders/flat.toml OUTPUT shaders/flat.bundle
        INCLUDE_DIRECTORIES "${generated}" DEPENDS "${generated}/scale.inc")
endif()
