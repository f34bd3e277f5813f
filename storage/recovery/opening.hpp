#pragma once

#include "storage/cache/state.hpp"
#include "storage/recovery/folder.hpp"
#include "storage/rocks/record_sink.hpp"

namespace cairn::storage {

/// The header is written to two families, so that no single damaged file loses the scale.
void encode_header(RecordSink& sink, const Scale& scale);
/// Refuses a format newer than this build's.
Scale scale_of(const Header& header, const std::filesystem::path& folder);

struct StoredState {
  std::shared_ptr<const State> state;
  std::uint32_t format;
};

/// The latest state, in the format that it has on disk. Throws if the log has a gap, or ends before
/// the commit `marked`.
StoredState read_stored_state(const std::shared_ptr<Database>& database, std::uint64_t marked);
/// The same, but a store of an older format looks as if it had been migrated.
std::shared_ptr<const State> read_state(const std::shared_ptr<Database>& database,
                                        std::uint64_t marked = 0);
/// The latest state, whole, even beside a writer. Changes no file.
std::shared_ptr<const State> open_to_read(const Place& place);
/// The same for one who holds the writer's lock.
std::shared_ptr<const State> inspect(const Place& place);

}  // namespace cairn::storage
