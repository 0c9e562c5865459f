# The imported targets, for an installed package and a source tree alike.

# Sets the paths of this toolchain's libraries under `prefix`. Those that it has no use for are empty.
#
# The static library exists only where objcopy can make its inner symbols private.
macro(scoria_name_libraries prefix)
    set(shared_library "${prefix}/lib/libscoria${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(import_library "")
    set(static_library "")
    if(MINGW)
        set(shared_library "${prefix}/bin/scoria.dll")
        set(import_library "${prefix}/lib/libscoria.dll.a")
        set(static_library "${prefix}/lib/libscoria.a")
        set(system_libraries stdc++ ntdll userenv ws2_32 dbghelp)
    elseif(WIN32)
        set(shared_library "${prefix}/bin/scoria.dll")
        set(import_library "${prefix}/lib/scoria.lib")
    elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        set(static_library "${prefix}/lib/libscoria.a")
        set(system_libraries stdc++ m dl pthread)
    endif()
endmacro()

# Defines scoria::scoria and, where it exists, scoria::static. `soname` is empty where the system has no such thing.
function(scoria_add_targets prefix headers soname)
    scoria_name_libraries("${prefix}")
    if(soname)
        set(shared_library "${prefix}/lib/${soname}")
    endif()

    add_library(scoria::scoria SHARED IMPORTED GLOBAL)
    set_target_properties(scoria::scoria PROPERTIES
        IMPORTED_LOCATION "${shared_library}"
        IMPORTED_IMPLIB "${import_library}"
        IMPORTED_SONAME "${soname}"
        INTERFACE_INCLUDE_DIRECTORIES "${headers}")

    if(static_library)
        add_library(scoria::static STATIC IMPORTED GLOBAL)
        set_target_properties(scoria::static PROPERTIES
            IMPORTED_LOCATION "${static_library}"
            INTERFACE_INCLUDE_DIRECTORIES "${headers}"
            INTERFACE_LINK_LIBRARIES "${system_libraries}")
    endif()
endfunction()

function(scoria_add_program path)
    add_executable(scoria::program IMPORTED GLOBAL)
    set_target_properties(scoria::program PROPERTIES IMPORTED_LOCATION "${path}")
endfunction()
