find_package(benchmark CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

add_subdirectory(soak)

file(GLOB_RECURSE bench_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER bench_sources EXCLUDE REGEX "/tools/bench/soak/")

add_executable(cairn_bench ${bench_sources})
cairn_target(cairn_bench)
set_target_properties(cairn_bench PROPERTIES OUTPUT_NAME cairn-bench)
target_link_libraries(cairn_bench PRIVATE
  cairn::cairn absl::flat_hash_map benchmark::benchmark CLI11::CLI11 fmt::fmt hwy::hwy
  RocksDB::rocksdb-shared Threads::Threads)
