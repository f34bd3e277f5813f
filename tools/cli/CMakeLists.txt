find_package(CLI11 CONFIG REQUIRED)

add_executable(cairn_cli
  accuracy_commands.cpp accuracy_results.cpp report_file.cpp
  advice.cpp answers.cpp catalog_commands.cpp command.cpp command_line.cpp console.cpp file_commands.cpp
  groups.cpp identity_commands.cpp ingest_command.cpp list_commands.cpp main.cpp
  precompute_command.cpp predict_command.cpp results.cpp signals.cpp store_commands.cpp target.cpp
  trace_command.cpp upkeep_commands.cpp)
cairn_target(cairn_cli)
set_target_properties(cairn_cli PROPERTIES OUTPUT_NAME cairn)
target_compile_definitions(cairn_cli PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn_cli PRIVATE
  cairn::cairn cairn_options cairn_wire Boost::headers CLI11::CLI11 fmt::fmt Threads::Threads)

if(CAIRN_SERVER)
  target_sources(cairn_cli PRIVATE serve_command.cpp)
  target_compile_definitions(cairn_cli PRIVATE CAIRN_SERVER)
  target_link_libraries(cairn_cli PRIVATE cairn_server)
endif()
