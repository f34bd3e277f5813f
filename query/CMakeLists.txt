add_library(cairn_query OBJECT
  estimates.cpp evaluation/evaluate.cpp evaluation/meter.cpp evaluation/trial.cpp
  evaluation/tune.cpp explanations.cpp filter.cpp group_scorers.cpp ingest.cpp lists.cpp models.cpp
  neighbors.cpp pairs.cpp peer_groups.cpp plan.cpp popularity.cpp ratings.cpp refit.cpp
  refusals.cpp scorers.cpp settings.cpp stats.cpp store.cpp store_catalog.cpp store_evaluation.cpp trace.cpp
  transfer.cpp upkeep.cpp workspace.cpp
  recency.cpp report/chart.cpp report/report.cpp)
cairn_target(cairn_query)
target_link_libraries(cairn_query PUBLIC cairn_storage)
