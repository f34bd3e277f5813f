find_package(CLI11 CONFIG REQUIRED)

add_executable(cairn_cli
  command.cpp command_line.cpp console.cpp escape.cpp file_commands.cpp groups.cpp main.cpp
  query_commands.cpp results.cpp store_commands.cpp target.cpp trace_command.cpp)
cairn_target(cairn_cli)
set_target_properties(cairn_cli PROPERTIES OUTPUT_NAME cairn)
target_compile_definitions(cairn_cli PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn_cli PRIVATE
  cairn::cairn cairn_options Boost::headers CLI11::CLI11 fmt::fmt)
