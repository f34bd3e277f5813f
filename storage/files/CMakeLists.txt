find_package(FastFloat CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
# libcsv ships neither a CMake package nor a pkg-config file.
find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)

cairn_sources(sources)
add_library(cairn_files OBJECT ${sources})
cairn_target(cairn_files)
target_include_directories(cairn_files SYSTEM PRIVATE ${LIBCSV_INCLUDE_DIR})
target_link_libraries(cairn_files PRIVATE
  absl::strings absl::time Boost::headers Boost::json FastFloat::fast_float fmt::fmt Iconv::Iconv
  ZLIB::ZLIB ${LIBCSV_LIBRARY})
