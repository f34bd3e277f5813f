if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  else()
    # The parent's build type is not ours to set, but unoptimised kernels are of no use to it.
    string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

  find_program(CAIRN_CCACHE ccache)
  if(CAIRN_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CAIRN_CCACHE})
  endif()

  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=mold CAIRN_MOLD)
  if(CAIRN_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()

set(CAIRN_SANITIZE "" CACHE STRING "What to give -fsanitize: thread, or address,undefined")
if(CAIRN_SANITIZE)
  # Line tables are enough for a report, and far quicker to build than full debug information.
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
  add_compile_options(-fsanitize=${CAIRN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CAIRN_SANITIZE})
endif()

# Sets `variable` to the sources of this folder and its sub-folders, except those that are named.
function(cairn_sources variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(prefix IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${prefix}")
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Most of the time of compiling a source goes to its headers and their templates, which the sources
# of a folder share. So up to ten of them make one unit, and must not use the same private name.
function(cairn_unity target)
  get_target_property(sources ${target} SOURCES)
  # Highway includes a kernel's source once for each instruction set, and each workload of the
  # benchmark registers itself under the same private name.
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(^|/)(kernels|workloads)[/.]")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    list(APPEND in_${folder} ${source})
    list(LENGTH in_${folder} count)
    math(EXPR unit "(${count} - 1) / 10")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${unit})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # g++ takes an included source for a header, whose private types could differ between units.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Gives one of Cairn's own targets its warnings and include paths.
function(cairn_target target)
  if(CAIRN_UNITY)
    cairn_unity(${target})
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast -Wnon-virtual-dtor
    -fno-semantic-interposition -fno-math-errno
    $<$<BOOL:${CAIRN_WERROR}>:-Werror>)
  # g++ 12 sees an overlap that is not there in `"text" + std::string`.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()
