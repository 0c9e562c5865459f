# The target scoria_build_program, which has cargo build the scoria program. It follows build.cmake.
#
# A package holds the program for its own platform. Within a host's project it is built for this machine instead, and
# only once something needs it. It has a target folder of its own, since it builds the library in another way.

set(program_folder "${PROJECT_BINARY_DIR}/cargo/program")
if(CMAKE_CROSSCOMPILING AND NOT PROJECT_IS_TOP_LEVEL)
    set(program_variables "")
    set(program_options "")
    set(built "${program_folder}/tool")
    set(is_for_windows ${CMAKE_HOST_WIN32})
else()
    set(program_variables ${variables})
    set(program_options --target ${target} -- ${rustc_flags})
    set(built "${program_folder}/${target}/tool")
    set(is_for_windows ${WIN32})
endif()
if(is_for_windows)
    set(program_name scoria.exe)
else()
    set(program_name scoria)
endif()
set(program "${libraries}/bin/${program_name}")
file(MAKE_DIRECTORY "${libraries}/bin")

add_custom_target(scoria_build_program
    COMMAND "${CMAKE_COMMAND}" -E env ${program_variables}
        "${SCORIA_CARGO}" rustc --locked --profile tool --package scoria-cli --bin scoria
        --target-dir "${program_folder}" ${program_options}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/${program_name}" "${program}"
    BYPRODUCTS "${program}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Building the scoria program with cargo"
    USES_TERMINAL VERBATIM)
if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(scoria_build_program PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()
