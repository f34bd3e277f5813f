#pragma once

#include <filesystem>
#include <string_view>

namespace cairn::cli {

/// A file that is checked before a long job, and touched only once that has succeeded.
class ReportFile {
 public:
  /// Throws if the path cannot be written.
  explicit ReportFile(std::filesystem::path path);

  void write(std::string_view page) const;

 private:
  std::filesystem::path path_;
};

}  // namespace cairn::cli
