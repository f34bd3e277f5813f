add_library(cairn_query OBJECT
  estimates.cpp explanations.cpp group_scorers.cpp ingest.cpp lists.cpp models.cpp neighbors.cpp pairs.cpp peer_groups.cpp plan.cpp refusals.cpp scorers.cpp popularity.cpp ratings.cpp stats.cpp
  store.cpp trace.cpp transfer.cpp upkeep.cpp workspace.cpp)
cairn_target(cairn_query)
target_link_libraries(cairn_query PUBLIC cairn_storage)
