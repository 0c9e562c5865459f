# scoria_add_shader(<target> <description> [OUTPUT <bundle>] [INCLUDE_DIRECTORIES <folder>...] [DEPENDS <item>...])
#
# Builds a shader's bundle before <target>, and again when any file that it read changes. OUTPUT is relative to the
# current build folder; by default it is the description's name, ending in .bundle. DEPENDS names the files or
# targets that must be made first, such as a generated include. It needs CMake 3.21.

# Makefiles and Ninja alike then take the depfile's paths as they are.
if(POLICY CMP0116)
    cmake_policy(SET CMP0116 NEW)
endif()

function(scoria_add_shader target description)
    cmake_parse_arguments(PARSE_ARGV 2 given "" OUTPUT "INCLUDE_DIRECTORIES;DEPENDS")
    if(DEFINED given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "scoria_add_shader does not know `${given_UNPARSED_ARGUMENTS}`.")
    endif()
    find_program(SCORIA_GLSLC glslc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin DOC "The shader compiler" REQUIRED)
    find_program(SCORIA_SPIRV_VAL spirv-val HINTS ENV VULKAN_SDK PATH_SUFFIXES bin DOC "The SPIR-V validator" REQUIRED)
    if(TARGET scoria::program AND NOT SCORIA_PROGRAM)
        set(program scoria::program)
    else()
        find_program(SCORIA_PROGRAM scoria DOC "A scoria program that runs on this machine" REQUIRED)
        set(program "${SCORIA_PROGRAM}")
    endif()

    cmake_path(ABSOLUTE_PATH description NORMALIZE)
    cmake_path(GET description STEM LAST_ONLY name)
    if(NOT DEFINED given_OUTPUT)
        set(given_OUTPUT "${name}.bundle")
    endif()
    cmake_path(ABSOLUTE_PATH given_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE bundle)
    set(options --glslc "${SCORIA_GLSLC}" --spirv-val "${SCORIA_SPIRV_VAL}")
    foreach(folder IN LISTS given_INCLUDE_DIRECTORIES)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        list(APPEND options --include "${folder}")
    endforeach()

    # Each bundle has a target of its own, so that several targets, in any folder, can wait for one.
    string(MD5 hash "${bundle}")
    string(SUBSTRING ${hash} 0 8 hash)
    string(MAKE_C_IDENTIFIER "shader_${name}_${hash}" step)
    if(NOT TARGET ${step})
        set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.d")
        add_custom_command(OUTPUT "${bundle}"
            COMMAND "${program}" shader build "${description}" --output "${bundle}" --depfile "${depfile}" ${options}
            DEPENDS "${description}" "${program}" ${given_DEPENDS}
            DEPFILE "${depfile}"
            COMMENT "Building the shader ${name}"
            VERBATIM)
        add_custom_target(${step} DEPENDS "${bundle}")
        set_target_properties(${step} PROPERTIES SCORIA_DESCRIPTION "${description}")
    endif()
    get_target_property(known ${step} SCORIA_DESCRIPTION)
    if(NOT known STREQUAL description)
        message(FATAL_ERROR "${known} and ${description} both give ${bundle}; give one of them another OUTPUT.")
    endif()
    add_dependencies(${target} ${step})
endfunction()
