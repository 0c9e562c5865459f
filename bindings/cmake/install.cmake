# What `cmake --install` writes: a package that works wherever it is moved to.

include(CMakePackageConfigHelpers)

install(DIRECTORY "${libraries}/" DESTINATION . USE_SOURCE_PERMISSIONS)
install(DIRECTORY include DESTINATION .)
install(DIRECTORY shaders/include/ DESTINATION share/scoria/shaders)
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION share/doc/scoria)
install(DIRECTORY docs/ DESTINATION share/doc/scoria)

configure_file(bindings/cmake/scoria-config.cmake.in scoria-config.cmake @ONLY)
write_basic_package_version_file(scoria-config-version.cmake COMPATIBILITY ${compatibility})
install(FILES
    "${PROJECT_BINARY_DIR}/scoria-config.cmake"
    "${PROJECT_BINARY_DIR}/scoria-config-version.cmake"
    bindings/cmake/scoria-shaders.cmake
    bindings/cmake/scoria-targets.cmake
    DESTINATION lib/cmake/scoria)

function(scoria_install_pkg_config name link_flags private_link_flags)
    configure_file(bindings/cmake/scoria.pc.in ${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
scoria_install_pkg_config(scoria "-L\${libdir} -lscoria" "${system_flags}")
if(static_library)
    # Even after `pkg-config --static`, a linker takes -lscoria to mean the shared library.
    scoria_install_pkg_config(scoria-static "\${libdir}/libscoria.a ${system_flags}" "")
endif()
