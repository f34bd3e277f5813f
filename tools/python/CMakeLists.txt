find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

cairn_sources(sources)
Python_add_library(cairn_python MODULE WITH_SOABI ${sources})
cairn_target(cairn_python)
target_compile_definitions(cairn_python PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
# The work is done in the library, and pybind11 is slow to optimise.
target_compile_options(cairn_python PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(cairn_python PRIVATE
  cairn::cairn absl::flat_hash_map Boost::headers pybind11::headers Threads::Threads)

# With PYTHONPATH=BUILD/python, the package works from the build folder.
set(package ${PROJECT_BINARY_DIR}/python/cairn)
set_target_properties(cairn_python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH $ORIGIN)
file(MAKE_DIRECTORY ${package})
file(GLOB package_files CONFIGURE_DEPENDS cairn/*.py cairn/*.pyi cairn/py.typed)
foreach(file IN LISTS package_files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS cairn_python DESTINATION cairn)
  # A wheel cannot hold links, so the library goes in once, under the name that the module asks for.
  install(FILES $<TARGET_FILE:cairn> DESTINATION cairn RENAME $<TARGET_SONAME_FILE_NAME:cairn>)
endif()
