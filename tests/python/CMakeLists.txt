find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(source IN LISTS python_tests)
  string(REGEX REPLACE "_test\\.py$" "" name python/${source})
  add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CAIRN_BINARY=$<TARGET_FILE:cairn_cli>")
endforeach()

set(check_pip ${CMAKE_CURRENT_SOURCE_DIR}/check_pip.sh)
# With the same flags as this build, most of the library comes from ccache.
add_test(NAME python/pip_wheel COMMAND ${check_pip} wheel ${PROJECT_BINARY_DIR} ${CAIRN_WERROR})
add_test(NAME python/pip_folder CONFIGURATIONS slow
  COMMAND ${check_pip} folder ${PROJECT_BINARY_DIR} ${CAIRN_WERROR})
add_test(NAME python/pip_git CONFIGURATIONS slow
  COMMAND ${check_pip} git ${PROJECT_BINARY_DIR} ${CAIRN_WERROR})
set_tests_properties(python/pip_wheel python/pip_folder python/pip_git PROPERTIES
  SKIP_RETURN_CODE 77 TIMEOUT 3600 ENVIRONMENT CAIRN_BINARY=$<TARGET_FILE:cairn_cli>)
