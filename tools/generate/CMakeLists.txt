cairn_sources(sources)
add_executable(cairn_generate ${sources})
cairn_target(cairn_generate)
target_compile_options(cairn_generate PRIVATE -O0)
target_link_libraries(cairn_generate PRIVATE cairn::cairn cairn_wire fmt::fmt)

# `cmake --build build --target generate` rewrites the generated files, which are committed.
add_custom_target(generate COMMAND cairn_generate ${PROJECT_SOURCE_DIR})
add_test(NAME tools/generate COMMAND cairn_generate ${PROJECT_SOURCE_DIR} --check)
