# The library, made twice from the same objects: cairn::cairn is shared, and cairn::static is not.

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)

add_library(cairn SHARED)
add_library(cairn::cairn ALIAS cairn)
target_link_libraries(cairn PRIVATE ${cairn_layers})
target_link_options(cairn PRIVATE LINKER:--version-script=${exports})
# Before 1.0, a minor version may break the ABI.
set_target_properties(cairn PROPERTIES
  LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_library(cairn_static STATIC)
add_library(cairn::static ALIAS cairn_static)
set_target_properties(cairn_static PROPERTIES OUTPUT_NAME cairn EXPORT_NAME static)
if(NOT CAIRN_INSTALL)
  set_target_properties(cairn_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Once it is installed there are no layers, so the static library names what they link to.
foreach(layer IN LISTS cairn_layers)
  target_link_libraries(cairn_static PRIVATE $<BUILD_INTERFACE:${layer}>)
  get_target_property(libraries ${layer} LINK_LIBRARIES)
  list(APPEND cairn_static_libraries ${libraries})
endforeach()
set(only_headers "Boost::headers|Eigen3::|FastFloat::|Spectra::")
list(FILTER cairn_static_libraries EXCLUDE REGEX "^(cairn_|${only_headers})")
list(REMOVE_DUPLICATES cairn_static_libraries)
foreach(library IN LISTS cairn_static_libraries)
  target_link_libraries(cairn_static INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:${library}>>)
endforeach()

foreach(library cairn cairn_static)
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
