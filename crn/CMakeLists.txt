cairn_sources(sources)
add_library(cairn_crn OBJECT ${sources})
cairn_target(cairn_crn)
# Without this g++ copies Highway's look-up tables to the stack on every Compress.
target_compile_options(cairn_crn PRIVATE -fmerge-all-constants -fno-trapping-math)
target_link_libraries(cairn_crn PUBLIC
  Boost::headers fmt::fmt hwy::hwy hwy::hwy_contrib Threads::Threads)

# g++ 12 moves a table in Highway's Compress off the stack, yet poisons it when its scope ends.
if(CAIRN_SANITIZE MATCHES address)
  set_property(SOURCE kernels/select.cpp APPEND PROPERTY
    COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
endif()
