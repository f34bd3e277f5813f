add_executable(cairn_soak main.cpp meter.cpp traffic.cpp)
cairn_target(cairn_soak)
set_target_properties(cairn_soak PROPERTIES OUTPUT_NAME cairn-soak)
target_link_libraries(cairn_soak PRIVATE cairn::cairn CLI11::CLI11 fmt::fmt)
