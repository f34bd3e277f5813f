cairn_sources(sources EXCEPT models/latent/)
add_library(cairn_query OBJECT ${sources})
cairn_target(cairn_query)
target_link_libraries(cairn_query PUBLIC cairn_storage)
find_package(LibLZMA REQUIRED)  # For its CRC-64.
target_link_libraries(cairn_query PRIVATE LibLZMA::LibLZMA)
