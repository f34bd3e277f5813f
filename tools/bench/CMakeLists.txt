find_package(benchmark CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

add_subdirectory(soak)

# The calls that python/calls.py times, made from C++.
add_executable(cairn_python_baseline python/baseline.cpp)
cairn_target(cairn_python_baseline)
set_target_properties(cairn_python_baseline PROPERTIES OUTPUT_NAME cairn-python-baseline)
target_link_libraries(cairn_python_baseline PRIVATE cairn::cairn)

cairn_sources(sources EXCEPT python/ soak/)
add_executable(cairn_bench ${sources})
cairn_target(cairn_bench)
set_target_properties(cairn_bench PROPERTIES OUTPUT_NAME cairn-bench)
# The layers' objects, not the shared library, since some workloads reach below the public API.
target_link_libraries(cairn_bench PRIVATE
  ${cairn_layers} absl::flat_hash_map benchmark::benchmark CLI11::CLI11 fmt::fmt hwy::hwy
  RocksDB::rocksdb-shared Threads::Threads)
