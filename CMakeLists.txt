cmake_minimum_required(VERSION 3.25)
# Cap'n Proto's package needs C to find libatomic.
project(cairn VERSION 0.1.0 LANGUAGES C CXX)

option(CAIRN_CLI "Build the cairn command" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_TESTS "Build the tests" OFF)
option(CAIRN_BENCH "Build cairn-bench" OFF)
option(CAIRN_WERROR "Treat warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(crn)
add_subdirectory(storage)
add_subdirectory(query)

# One shared library, so that a program which links it needs none of its dependencies' packages.
add_library(cairn SHARED)
add_library(cairn::cairn ALIAS cairn)
target_link_libraries(cairn PRIVATE cairn_crn cairn_storage cairn_query)
target_compile_features(cairn PUBLIC cxx_std_20)
target_include_directories(cairn PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
