find_package(CLI11 CONFIG REQUIRED)

cairn_sources(sources EXCEPT serve_command)
add_executable(cairn_cli ${sources})
cairn_target(cairn_cli)
# The work is done in the library, and CLI11 is slow to optimise.
target_compile_options(cairn_cli PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(cairn_cli PROPERTIES OUTPUT_NAME cairn)
target_compile_definitions(cairn_cli PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn_cli PRIVATE
  cairn::cairn cairn_wire Boost::headers CLI11::CLI11 fmt::fmt Threads::Threads)

if(CAIRN_SERVER)
  target_sources(cairn_cli PRIVATE serve_command.cpp)
  target_compile_definitions(cairn_cli PRIVATE CAIRN_SERVER)
  target_link_libraries(cairn_cli PRIVATE cairn_server)
endif()
