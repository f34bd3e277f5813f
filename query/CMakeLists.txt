add_library(cairn_query OBJECT
  baselines.cpp estimates.cpp ingest.cpp lists.cpp plan.cpp popularity.cpp ratings.cpp stats.cpp
  store.cpp trace.cpp transfer.cpp upkeep.cpp workspace.cpp)
cairn_target(cairn_query)
target_link_libraries(cairn_query PUBLIC cairn_storage)
