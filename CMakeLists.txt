cmake_minimum_required(VERSION 3.25)
# Cap'n Proto's package needs C to find libatomic.
project(cairn VERSION 0.1.0 LANGUAGES C CXX)

option(CAIRN_CLI "Build the cairn command" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_SERVER "Give the command `serve`" ${CAIRN_CLI})
find_library(CAIRN_NATS_LIBRARY nats)
include(CMakeDependentOption)
cmake_dependent_option(CAIRN_REPLICA "Give it `serve --follow`" ON "CAIRN_SERVER;CAIRN_NATS_LIBRARY" OFF)
option(CAIRN_PYTHON "Build the Python module" OFF)
option(CAIRN_TESTS "Build the tests" OFF)
option(CAIRN_BENCH "Build cairn-bench" OFF)
option(CAIRN_INSTALL "Install the library, its headers and its package" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(crn)
add_subdirectory(storage)
add_subdirectory(storage/files)
add_subdirectory(query/models/latent)
add_subdirectory(query)
set(cairn_layers cairn_crn cairn_storage cairn_files cairn_latent cairn_query)

# One shared library, so that a program which links it needs none of its dependencies' packages.
add_library(cairn SHARED)
add_library(cairn::cairn ALIAS cairn)
target_link_libraries(cairn PRIVATE ${cairn_layers})
target_compile_features(cairn PUBLIC cxx_std_20)
target_include_directories(cairn PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Before 1.0, a minor version may break the ABI.
set_target_properties(cairn PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(CAIRN_CLI)
  add_subdirectory(tools/wire)
  if(CAIRN_SERVER)
    add_subdirectory(tools/replica)
    add_subdirectory(tools/server)
  endif()
  add_subdirectory(tools/cli)
endif()
if(CAIRN_PYTHON)
  add_subdirectory(tools/python)
endif()
if(CAIRN_BENCH)
  add_subdirectory(tools/bench)
endif()
if(CAIRN_INSTALL)
  include(cmake/Install.cmake)
endif()
if(CAIRN_TESTS)
  if(NOT CAIRN_CLI)
    message(FATAL_ERROR "The tests run the cairn command, so CAIRN_TESTS needs CAIRN_CLI")
  endif()
  enable_testing()
  add_subdirectory(tools/generate)
  add_subdirectory(tests)
endif()
