find_package(FastFloat CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibLZMA REQUIRED)  # For its CRC-32.

cairn_sources(sources)
add_library(cairn_files OBJECT ${sources})
cairn_target(cairn_files)
target_link_libraries(cairn_files PRIVATE
  absl::strings absl::time Boost::headers Boost::json FastFloat::fast_float fmt::fmt Iconv::Iconv
  LibLZMA::LibLZMA ZLIB::ZLIB)
