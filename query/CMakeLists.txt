cairn_sources(sources EXCEPT models/latent/)
add_library(cairn_query OBJECT ${sources})
cairn_target(cairn_query)
target_link_libraries(cairn_query PUBLIC cairn_storage)
