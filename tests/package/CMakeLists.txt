# Not part of Cairn's build: check.sh copies this out as somebody else's project.
cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES CXX)

set(CAIRN_TARGET cairn CACHE STRING "cairn or static")
if(CAIRN_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(cairn GIT_REPOSITORY ${CAIRN_REPOSITORY} GIT_TAG ${CAIRN_COMMIT})
  FetchContent_MakeAvailable(cairn)
elseif(CAIRN_TARGET STREQUAL static)
  find_package(cairn CONFIG REQUIRED COMPONENTS static)
else()
  find_package(cairn CONFIG REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE cairn::${CAIRN_TARGET})
