option(CAIRN_FUZZ "Link the fuzzers; needs clang, and fuzzer-no-link in CAIRN_SANITIZE" OFF)

# Every build compiles these, so that they keep up with the code and can be linted.
if(NOT CAIRN_FUZZ)
  add_library(cairn_fuzz OBJECT entry.cpp one_record.cpp reader.cpp records.cpp)
  cairn_target(cairn_fuzz)
  target_link_libraries(cairn_fuzz PRIVATE Boost::headers fmt::fmt hwy::hwy)
  target_compile_options(cairn_fuzz PRIVATE -O0)
  # Each fuzzer defines the same entry point.
  set_target_properties(cairn_fuzz PROPERTIES UNITY_BUILD OFF)
  return()
endif()

# clang finds fault with libstdc++ 12's own std::stable_sort.
add_compile_options(-Wno-deprecated-declarations)
set(crn ${PROJECT_SOURCE_DIR}/crn)
set(storage ${PROJECT_SOURCE_DIR}/storage)

# The fuzzers take single sources, since the whole library is slow to build with sanitizers.
add_library(cairn_fuzz OBJECT entry.cpp ${crn}/error.cpp ${crn}/scale.cpp
  ${storage}/bulk/scale_inference.cpp ${storage}/catalog/fields.cpp ${storage}/write/checks.cpp
  ${storage}/write/counts.cpp)
cairn_target(cairn_fuzz)
target_link_libraries(cairn_fuzz PUBLIC Boost::headers fmt::fmt hwy::hwy)
target_link_options(cairn_fuzz INTERFACE -fsanitize=fuzzer)

add_executable(fuzz_reader reader.cpp ${storage}/write/batch.cpp ${storage}/bulk/row_log.cpp
  ${storage}/bulk/spool.cpp ${storage}/bulk/staged_ids.cpp ${storage}/bulk/staged_ratings.cpp)
cairn_target(fuzz_reader)
target_link_libraries(fuzz_reader PRIVATE cairn_fuzz cairn_files)

set(CAPNPC_SRC_PREFIX ${storage}/format)
set(CAPNPC_OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR})
capnp_generate_cpp(schema_sources schema_headers ${storage}/format/schema.capnp)
# message.hpp mends Cap'n Proto's headers for clang.
set_source_files_properties(${schema_sources} PROPERTIES
  COMPILE_OPTIONS "-w;-include;${storage}/format/message.hpp")
file(GLOB format_sources CONFIGURE_DEPENDS ${storage}/format/*.cpp)
add_executable(fuzz_records records.cpp one_record.cpp ${schema_sources} ${format_sources}
  ${crn}/cancellation.cpp ${crn}/days.cpp
  ${PROJECT_SOURCE_DIR}/query/rules/option_values.cpp ${PROJECT_SOURCE_DIR}/query/rules/rule_options.cpp)
cairn_target(fuzz_records)
target_include_directories(fuzz_records SYSTEM PRIVATE ${CAPNPC_OUTPUT_DIR})
target_link_libraries(fuzz_records PRIVATE cairn_fuzz CapnProto::capnp hwy::hwy_contrib)
