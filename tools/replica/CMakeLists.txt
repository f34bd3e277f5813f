if(NOT CAIRN_REPLICA)
  return()
endif()

add_library(cairn_replica STATIC
  applier.cpp connection.cpp feed.cpp mark.cpp publisher.cpp replica.cpp stream.cpp)
cairn_target(cairn_replica)
target_link_libraries(cairn_replica
  PUBLIC cairn::cairn
  PRIVATE cairn_wire ${CAIRN_NATS_LIBRARY} Boost::json fmt::fmt Threads::Threads)
