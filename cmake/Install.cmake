include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cairn)

install(TARGETS cairn EXPORT cairnTargets)
install(TARGETS cairn_static EXPORT cairnStaticTargets)
install(DIRECTORY include/cairn TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

install(EXPORT cairnTargets NAMESPACE cairn:: DESTINATION ${package_folder})
install(EXPORT cairnStaticTargets NAMESPACE cairn:: DESTINATION ${package_folder})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/cairnConfig.cmake.in cairnConfig.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(cairnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cairnConfig.cmake ${PROJECT_BINARY_DIR}/cairnConfigVersion.cmake
  DESTINATION ${package_folder})

if(TARGET cairn_cli)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(cairn_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS cairn_cli)
endif()
