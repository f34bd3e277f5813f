add_library(cairn_wire STATIC
  escape.cpp json_reader.cpp json_writer.cpp provenance.cpp rules.cpp update.cpp)
cairn_target(cairn_wire)
target_link_libraries(cairn_wire PUBLIC cairn::cairn cairn_options Boost::json PRIVATE fmt::fmt)
