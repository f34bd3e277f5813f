#include "tools/cli/report_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

namespace cairn::cli {
namespace {

void put(const std::filesystem::path& path, std::ios::openmode mode, std::string_view text) {
  std::ofstream file(path, mode);
  if (file << text << std::flush) return;
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

}  // namespace

ReportFile::ReportFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code unreachable;
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path_, unreachable));
  put(path_, std::ios::app, "");
  if (!existed) std::filesystem::remove(path_);
}

void ReportFile::write(std::string_view page) const { put(path_, std::ios::trunc, page); }

}  // namespace cairn::cli
