// The public calls that read ratings and pairs.

#include <cairn/files.hpp>

#include "storage/bulk/staged_ratings.hpp"
#include "storage/files/row_reader.hpp"
#include "storage/write/checks.hpp"

namespace cairn {
namespace {

using files::Content;

FileSummary visit_checked(const files::Input& input, const RowVisitor& visit) {
  return files::RowReader(input).visit_all([&](const Row& row) {
    if (files::adds_nothing(row, input.format)) return;
    storage::check_id(storage::Side::users, row.user);
    storage::check_id(storage::Side::items, row.item);
    visit(row);
  });
}

}  // namespace

FileSummary read_ratings(const std::filesystem::path& file, const RowVisitor& visit,
                         const std::optional<Scale>& scale, const FileFormat& format) {
  return visit_checked({file, format, Content::test_ratings, scale ? &*scale : nullptr, true},
                       visit);
}

FileSummary read_ratings(const std::filesystem::path& file, Bulk& bulk,
                         const std::optional<Scale>& scale, const FileFormat& format) {
  const files::Input input{file, format, Content::ratings, scale ? &*scale : nullptr};
  auto& staged = storage::StagedRatings::of(bulk);
  return files::RowReader(input).visit_all([&](const Row& row) {
    if (!files::adds_nothing(row, format))
      staged.add(row.user, row.item, row.value, row.time, row.nanoseconds);
  });
}

std::vector<Pair> read_pairs(const std::filesystem::path& file, const FileFormat& format,
                             FileSummary& summary) {
  std::vector<Pair> pairs;
  summary = visit_checked({file, format, Content::pairs}, [&](const Row& row) {
    pairs.push_back({.user = std::string(row.user), .item = std::string(row.item)});
  });
  return pairs;
}

std::vector<Pair> read_pairs(const std::filesystem::path& file, const FileFormat& format) {
  FileSummary summary;
  return read_pairs(file, format, summary);
}

}  // namespace cairn
