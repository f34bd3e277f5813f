#include "tests/storage/page_cache.hpp"

#include <algorithm>
#include <random>
#include <span>

namespace cairn::test {
namespace {

void apply_change(const PageCache::Names& change, PageCache::Names& names) {
  for (const auto& [path, file] : change) {
    if (file) {
      names[path] = file;
    } else {
      names.erase(path);
    }
  }
}

std::string surviving_bytes(const PageCache::File& file, std::mt19937_64& random) {
  const auto& [written, synced] = file;
  // Only the mark is changed in place. It fits one sector, which a disk writes whole or not at all.
  if (written.size() <= synced.size() || !written.starts_with(synced)) {
    return random() % 2 == 0 ? synced : written;
  }
  const std::size_t tear = synced.size() + (random() % (written.size() - synced.size()));
  std::string bytes = written;
  const std::span tail = std::span(bytes).subspan(tear);
  switch (random() % 5) {
    case 0:
      return synced;
    case 1:
      return written.substr(0, tear);
    case 2:
      std::ranges::fill(tail, '\0');
      break;
    case 3:
      std::ranges::generate(tail, [&] { return static_cast<char>(random()); });
      break;
    default:
      break;
  }
  return bytes;
}

}  // namespace

PageCache::PageCache(std::filesystem::path folder) : folder_(std::move(folder)) {
  for (const auto& [name, bytes] : read_image(folder_)) {
    names_[folder_ / name] = std::make_shared<File>(File{bytes, bytes});
  }
  synced_names_ = names_;
}

PageCache::Inode PageCache::find(const std::filesystem::path& path) const {
  const auto found = names_.find(path);
  return found == names_.end() ? nullptr : found->second;
}

PageCache::Inode PageCache::create(const std::filesystem::path& path) {
  auto file = std::make_shared<File>();
  change_names({{path, file}});
  return file;
}

PageCache::Names PageCache::renaming(const std::filesystem::path& from,
                                     const std::filesystem::path& to) const {
  Names change{{from, nullptr}, {to, find(from)}};
  for (const auto& [path, file] : names_) {
    if (!path.string().starts_with((from / "").string())) continue;
    change[path] = nullptr;
    change[to / path.lexically_relative(from)] = file;
  }
  return change;
}

void PageCache::change_names(const Names& change) {
  apply_change(change, names_);
  unsynced_changes_.push_back(change);
}

void PageCache::sync_names(const std::filesystem::path& folder) {
  const auto is_here = [&](const auto& name) {
    return name.first.parent_path() / "" == folder / "";
  };
  // A move between folders cannot reach the disk before the changes that came before it.
  const auto moves_across = [&](const Names& change) {
    return std::ranges::any_of(change, is_here) && !std::ranges::all_of(change, is_here);
  };
  const auto ordered_end =
      std::find_if(unsynced_changes_.rbegin(), unsynced_changes_.rend(), moves_across).base();
  std::vector<Names> elsewhere;
  for (auto next = unsynced_changes_.begin(); next != unsynced_changes_.end(); ++next) {
    const Names& change = *next;
    if (next < ordered_end || std::ranges::any_of(change, is_here)) {
      apply_change(change, synced_names_);
    } else {
      elsewhere.push_back(change);
    }
  }
  unsynced_changes_ = std::move(elsewhere);
}

DiskImage PageCache::after_power_cut(std::uint64_t seed) const {
  std::mt19937_64 random(seed);
  Names names = synced_names_;
  const std::size_t kept = random() % (unsynced_changes_.size() + 1);
  for (const Names& change : std::span(unsynced_changes_).first(kept)) apply_change(change, names);
  DiskImage image;
  for (const auto& [path, file] : names) {
    image[path.lexically_relative(folder_)] = surviving_bytes(*file, random);
  }
  return image;
}

}  // namespace cairn::test
