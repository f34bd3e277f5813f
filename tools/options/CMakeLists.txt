add_library(cairn_options STATIC parse.cpp query_options.cpp)
cairn_target(cairn_options)
target_link_libraries(cairn_options PUBLIC cairn::cairn PRIVATE fmt::fmt)
