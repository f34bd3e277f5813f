#pragma once

#include "tests/storage/faulty_disk.hpp"
#include "tests/storage/trials.hpp"

#include <set>

namespace cairn::test {

/// The store deletes its scratch folder without going through the FaultyDisk, so that can happen
/// while one of RocksDB's threads is stopped at a step.
inline DiskImage read_live_image(const std::filesystem::path& folder) {
  try {
    return read_image(folder);
  } catch (const std::filesystem::filesystem_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    return read_image(folder);
  }
}

/// Runs `work` on the folder, and gathers each distinct state that a kill or a power cut would
/// leave there before one of its file operations. Returns up to `usually` times CAIRN_ROUNDS of
/// them, evenly spread.
inline std::vector<DiskImage> crash_images(const std::filesystem::path& folder, std::size_t usually,
                                           const std::function<void(rocksdb::Env*)>& work) {
  std::set<DiskImage> seen;
  std::vector<DiskImage> images;
  RandomRatings random = trial_ratings();
  FaultyDisk disk(folder);
  disk.before_each_step([&] {
    for (const DiskImage& image :
         {read_live_image(folder), disk.after_power_cut(random.below(SIZE_MAX))}) {
      if (seen.insert(image).second) images.push_back(image);
    }
  });
  work(disk.env());
  const std::size_t most = std::min(images.size(), usually * rounds(1));
  std::vector<DiskImage> few;
  few.reserve(most);
  for (std::size_t i = 1; i <= most; ++i) few.push_back(images[(i * images.size() / most) - 1]);
  return few;
}

}  // namespace cairn::test
