cairn_sources(sources)
add_library(cairn_wire STATIC ${sources})
cairn_target(cairn_wire)
target_link_libraries(cairn_wire PUBLIC cairn::cairn Boost::json PRIVATE fmt::fmt)
