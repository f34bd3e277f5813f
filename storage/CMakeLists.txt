set(CAPNPC_OUTPUT_DIR ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(schema_sources schema_headers schema.capnp)
set_source_files_properties(${schema_sources} PROPERTIES COMPILE_OPTIONS -w)

add_library(cairn_storage OBJECT
  batch.cpp bulk_load.cpp catalog.cpp checks.cpp commit_queue.cpp copying.cpp database.cpp delta.cpp
  engine.cpp folder.cpp item_sets.cpp manifest.cpp merging.cpp model_records.cpp node_cache.cpp
  opening.cpp record_sink.cpp records.cpp repair.cpp rocks.cpp row_log.cpp salvage.cpp
  scale_inference.cpp settings_record.cpp snapshot.cpp spool.cpp staged_ids.cpp staged_ratings.cpp
  state.cpp stored_net.cpp sync_mark.cpp table_set.cpp transaction.cpp verification.cpp
  writer.cpp writer_memory.cpp ${schema_sources})
cairn_target(cairn_storage)
target_include_directories(cairn_storage SYSTEM PRIVATE ${CAPNPC_OUTPUT_DIR})
target_link_libraries(cairn_storage PUBLIC cairn_crn PRIVATE CapnProto::capnp RocksDB::rocksdb-shared)
