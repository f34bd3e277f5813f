find_package(doctest CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

add_subdirectory(fuzz)
if(CAIRN_PYTHON)
  add_subdirectory(python)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER test_sources EXCLUDE REGEX "^fuzz/")
if(NOT CAIRN_SERVER)
  list(FILTER test_sources EXCLUDE REGEX "^tools/server/")
endif()
if(NOT CAIRN_REPLICA)
  list(FILTER test_sources EXCLUDE REGEX "^tools/replica/")
endif()
set(helper_sources ${test_sources})
list(FILTER helper_sources EXCLUDE REGEX "_test\\.cpp$")
set(CAIRN_TEST_FILES "." CACHE STRING "Build only the test files whose paths match this expression")
list(FILTER test_sources INCLUDE REGEX "(${CAIRN_TEST_FILES}).*_test\\.cpp$")

add_executable(cairn_tests ${helper_sources} ${test_sources})
cairn_target(cairn_tests)
# It must be the first to include doctest's header, which then defines the test runner.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The layers' objects, not the shared library, so that tests may reach below the public API.
target_link_libraries(cairn_tests PRIVATE
  ${cairn_layers} doctest::doctest absl::flat_hash_map Boost::headers Boost::json CapnProto::capnp
  fmt::fmt Eigen3::Eigen hwy::hwy RocksDB::rocksdb-shared Threads::Threads ZLIB::ZLIB)
if(CAIRN_REPLICA)
  target_sources(cairn_tests PRIVATE $<TARGET_OBJECTS:cairn_replica> $<TARGET_OBJECTS:cairn_wire>)
  target_link_libraries(cairn_tests PRIVATE ${CAIRN_NATS_LIBRARY})
endif()
target_compile_definitions(cairn_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
if(CAIRN_SANITIZE)
  target_compile_definitions(cairn_tests PRIVATE CAIRN_SANITIZED)
endif()
# Tests take longer to compile than to run.
target_compile_options(cairn_tests PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

if(TARGET cairn_cli)
  add_dependencies(cairn_tests cairn_cli)
  target_compile_definitions(cairn_tests PRIVATE CAIRN_BINARY="$<TARGET_FILE:cairn_cli>")
endif()

# One ctest entry a file, named by its path: `ctest -R query/`.
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "_test\\.cpp$" "" name ${source})
  add_test(NAME ${name} COMMAND cairn_tests --source-file=*tests/${source})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 " TIMEOUT 600)
  # These make thousands of stores, and what they show does not rest on the real disk's syncs.
  if(name MATCHES "^storage/(recovery/.*|write/.*_fault)$" AND IS_DIRECTORY /dev/shm)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
  endif()
endforeach()

set(check_package ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh)
# A program built without the sanitizer cannot load a library built with it.
if(CAIRN_INSTALL AND CAIRN_CLI AND NOT CAIRN_SANITIZE)
  add_test(NAME package/installed COMMAND ${check_package} installed ${PROJECT_BINARY_DIR})
endif()
# This builds the library a second time, so it runs only with `ctest -C slow`.
add_test(NAME package/fetched COMMAND ${check_package} fetched CONFIGURATIONS slow)

# Every workload runs once, which also checks that Cairn and its rivals agree.
if(CAIRN_BENCH)
  add_test(NAME tools/bench COMMAND cairn_bench
    --users 600 --items 300 --ratings 20000 --queries 50 --benchmark_min_time=0.001)
  set_tests_properties(tools/bench PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")
  # It ends by verifying the store, and its count of ratings.
  add_test(NAME tools/bench/soak COMMAND cairn_soak
    ${PROJECT_SOURCE_DIR}/tools/demo/films.csv --seconds 1 --intervals 2 --rate 2000)
endif()
