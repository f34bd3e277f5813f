find_package(Boost CONFIG REQUIRED COMPONENTS url)

add_library(cairn_server STATIC
  connection.cpp guard.cpp http.cpp metrics.cpp query_routes.cpp roster.cpp router.cpp runners.cpp server.cpp
  service.cpp store_routes.cpp write_routes.cpp writes.cpp)
cairn_target(cairn_server)
target_link_libraries(cairn_server PUBLIC cairn_wire PRIVATE Boost::url fmt::fmt Threads::Threads)
if(CAIRN_REPLICA)
  target_compile_definitions(cairn_server PRIVATE CAIRN_REPLICA)
  target_link_libraries(cairn_server PRIVATE cairn_replica)
endif()
