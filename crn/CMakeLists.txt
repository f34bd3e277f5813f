add_library(cairn_crn OBJECT
  arcs.cpp activation.cpp memory_net.cpp names.cpp ranking.cpp scale.cpp search.cpp workers.cpp
  kernels/decode.cpp kernels/finish.cpp kernels/moments.cpp kernels/select.cpp kernels/spread.cpp)
cairn_target(cairn_crn)
target_link_libraries(cairn_crn PUBLIC
  Boost::headers fmt::fmt hwy::hwy hwy::hwy_contrib Threads::Threads)
