# The target scoria_build, which has cargo build the libraries and lays them out under `libraries` as in a package.
#
# They are release builds in every configuration. Cargo runs on each build, and decides what is out of date.

find_program(SCORIA_CARGO cargo HINTS ENV CARGO_HOME PATHS "$ENV{HOME}/.cargo" "$ENV{USERPROFILE}/.cargo"
    PATH_SUFFIXES bin DOC "Rust's build tool")
if(NOT SCORIA_CARGO)
    message(FATAL_ERROR "Building Scoria needs Rust: put cargo on the PATH, or set SCORIA_CARGO to its path.")
endif()

set(SCORIA_RUST_TARGET "" CACHE STRING "Rust's name for the platform to build for, where the default is wrong")
set(msvc_target_x64 x86_64-pc-windows-msvc)
set(msvc_target_ARM64 aarch64-pc-windows-msvc)
if(SCORIA_RUST_TARGET)
    set(target "${SCORIA_RUST_TARGET}")
elseif(MINGW AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(target x86_64-pc-windows-gnu)
elseif(WIN32 AND DEFINED msvc_target_${CMAKE_CXX_COMPILER_ARCHITECTURE_ID})
    set(target "${msvc_target_${CMAKE_CXX_COMPILER_ARCHITECTURE_ID}}")
elseif(WIN32 OR CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "Set SCORIA_RUST_TARGET to this platform's name in `rustc --print target-list`.")
else()
    execute_process(COMMAND "${SCORIA_CARGO}" -vV OUTPUT_VARIABLE about COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX REPLACE ".*host: ([^\n]+).*" "\\1" target "${about}")
endif()

# Until 1.0 each minor version may break the ABI.
if(PROJECT_VERSION_MAJOR EQUAL 0)
    set(abi_version 0.${PROJECT_VERSION_MINOR})
    set(compatibility SameMinorVersion)
else()
    set(abi_version ${PROJECT_VERSION_MAJOR})
    set(compatibility SameMajorVersion)
endif()

set(libraries "${PROJECT_BINARY_DIR}/libraries")
set(built "${PROJECT_BINARY_DIR}/cargo/${target}/release")
scoria_name_libraries("${libraries}")
file(MAKE_DIRECTORY "${libraries}/lib")

set(soname "")
set(variables "")
set(rustc_flags "")
if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
    # Rust finds Microsoft's compiler and linker by itself.
    set(built_import_library "${built}/scoria.dll.lib")
else()
    string(MAKE_C_IDENTIFIER "${target}" key)
    string(TOUPPER "${key}" upper_key)
    list(APPEND variables "CXX_${key}=${CMAKE_CXX_COMPILER}" "CARGO_TARGET_${upper_key}_LINKER=${CMAKE_CXX_COMPILER}")
    set(built_import_library "${built}/libscoria.dll.a")
endif()

cmake_path(GET shared_library FILENAME built_name)
if(MINGW)
    # The DLL is to need none of MinGW's. The linker searches this folder first, and finds only static runtimes there.
    foreach(runtime libstdc++.a libpthread.a)
        execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${runtime}
            OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
        configure_file("${path}" "runtimes/${runtime}" COPYONLY)
    endforeach()
    list(APPEND rustc_flags "-Lnative=${PROJECT_BINARY_DIR}/runtimes")
elseif(APPLE)
    list(APPEND rustc_flags "-Clink-arg=-Wl,-install_name,@rpath/${built_name}")
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(soname libscoria.so.${abi_version})
    list(APPEND variables SCORIA_SONAME=${soname})
    file(CREATE_LINK ${soname} "${shared_library}" SYMBOLIC)
    set(shared_library "${libraries}/lib/${soname}")
endif()

set(crate_types cdylib)
set(steps COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/${built_name}" "${shared_library}")
if(import_library)
    file(MAKE_DIRECTORY "${libraries}/bin")
    list(APPEND steps COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built_import_library}" "${import_library}")
endif()
if(static_library)
    set(crate_types cdylib,staticlib)
    list(APPEND steps COMMAND "${CMAKE_COMMAND}" "-DINPUT=${built}/libscoria.a" "-DOUTPUT=${static_library}"
        "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}" -P "${CMAKE_CURRENT_LIST_DIR}/seal.cmake")
endif()

add_custom_target(scoria_build ALL
    COMMAND "${CMAKE_COMMAND}" -E env ${variables}
        "${SCORIA_CARGO}" rustc --locked --release --lib --crate-type ${crate_types} --target ${target}
        --target-dir "${PROJECT_BINARY_DIR}/cargo" -- ${rustc_flags}
    ${steps}
    BYPRODUCTS "${shared_library}" ${import_library} ${static_library}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Building Scoria with cargo"
    USES_TERMINAL VERBATIM)
