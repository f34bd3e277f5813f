#include "tools/replica/stream.hpp"

#include "tools/replica/replica.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace cairn::replica {
namespace {

using std::chrono::nanoseconds;

constexpr std::size_t most_name_bytes = 200;
constexpr std::string_view name_letters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
constexpr int cluster_copies = 3;

constexpr std::string_view start_afresh =
    "check the URLs; to follow a new stream, export this store, import that into a new one, and "
    "start every replica from a copy of it";

// A request would otherwise sit out its time in a buffer.
void require_server(const Connection& connection) {
  if (!connection.is_up()) throw Unavailable("no NATS server is reachable");
}

}  // namespace

Stream::Stream(const Connection& connection, std::string name)
    : connection_(&connection), name_(std::move(name)) {
  if (name_.empty() || name_.size() > most_name_bytes ||
      name_.find_first_not_of(name_letters) != std::string::npos) {
    throw Error(ErrorKind::invalid_input,
                fmt::format("a stream's name is 1 to {} letters, digits, - or _", most_name_bytes));
  }
}

Stream::Info Stream::info() const {
  require_server(*connection_);
  jsStreamInfo* answer = nullptr;
  jsErrCode code{};
  const natsStatus status =
      js_GetStreamInfo(&answer, connection_->jetstream(), name_.c_str(), nullptr, &code);
  Info info(answer);
  if (code == JSStreamNotFoundErr) return nullptr;
  require(status, "reach the JetStream stream " + name_, code);
  // Without a leader any copy may answer, however far behind.
  if (info->Config->Replicas > 1 &&
      (info->Cluster == nullptr || info->Cluster->Leader == nullptr)) {
    throw Unavailable(fmt::format("the stream {} has no leader", name_));
  }
  return info;
}

std::uint64_t Stream::last_sequence() const {
  const Info found = info();
  if (!found) throw Unavailable(fmt::format("there is no stream {}", name_));
  return found->State.LastSeq;
}

Stream::Info Stream::create() const {
  const std::string changes = subject();
  const char* subjects = changes.c_str();
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = name_.c_str();
  config.Subjects = &subjects;
  config.SubjectsLen = 1;
  config.Storage = js_FileStorage;
  config.Duplicates = nanoseconds(2 * least_duplicate_window).count();

  jsStreamInfo* answer = nullptr;
  jsErrCode code{};
  const auto add = [&](int copies) {
    config.Replicas = copies;
    return js_AddStream(&answer, connection_->jetstream(), &config, nullptr, &code);
  };
  natsStatus status = add(cluster_copies);
  // Only a server outside any cluster says this, so a cluster that is short of servers never gets
  // a stream with one copy.
  if (code == JSStreamReplicasNotSupportedErr) status = add(1);
  require(status,
          fmt::format("create the stream {} on {} server{}", name_, config.Replicas,
                      config.Replicas == 1 ? "" : "s"),
          code);
  return Info(answer);
}

void Stream::check_safety(const jsStreamConfig& config) const {
  const auto refuse_if = [&](bool unsafe, std::string_view why) {
    if (!unsafe) return;
    throw Error(
        ErrorKind::invalid_input,
        fmt::format("cannot follow the stream {}: {}; change that, or give another --stream", name_,
                    why));
  };
  refuse_if(config.Retention != js_LimitsPolicy,
            "its retention is not 'limits', so it drops messages that other replicas need");
  refuse_if(config.Storage != js_FileStorage, "its storage is memory, which a restart empties");
  refuse_if(config.MaxMsgsPerSubject > 0,
            "its limit for each subject removes messages out of turn");
  refuse_if(config.AllowRollup, "it allows rollups, by which one message removes the others");
  refuse_if(config.NoAck, "it does not acknowledge messages");
  refuse_if(nanoseconds(config.Duplicates) < least_duplicate_window,
            fmt::format("its duplicate window is under {} s, so a retried write could count twice",
                        least_duplicate_window.count()));
  const std::span subjects(config.Subjects, static_cast<std::size_t>(config.SubjectsLen));
  refuse_if(std::ranges::none_of(subjects, [&](const char* each) { return each == subject(); }),
            fmt::format("{} is not one of its subjects", subject()));
}

std::optional<Message> Stream::message(std::uint64_t sequence) const {
  require_server(*connection_);
  natsMsg* answer = nullptr;
  jsErrCode code{};
  const natsStatus status =
      js_GetMsg(&answer, connection_->jetstream(), name_.c_str(), sequence, nullptr, &code);
  const NatsMessage found(answer);
  if (code == JSNoMessageFoundErr) return std::nullopt;
  require(status, "read the stream " + name_, code);
  return Message{{sequence, nanoseconds(natsMsg_GetTime(answer))},
                 header_of(found, id_header),
                 std::string(body_of(found))};
}

void Stream::check_continuity(const jsStreamInfo& info, const Mark& applied) const {
  const std::uint64_t last = info.State.LastSeq;
  if (last < applied.sequence) {
    throw LostPosition(name_,
                       fmt::format("it ends at message {} and this store is at {}, so it was made "
                                   "again or has lost messages",
                                   last, applied.sequence),
                       start_afresh);
  }
  if (applied.sequence > 0) {
    const auto held = message(applied.sequence);
    // Once that message has been trimmed away, only the stream's age is left to go by.
    if (held ? held->mark.time != applied.time : nanoseconds(info.Created) > applied.time) {
      throw LostPosition(name_,
                         fmt::format("its message {} is not the one that this store applied, so it "
                                     "was made again or has lost messages",
                                     applied.sequence),
                         start_afresh);
    }
  }
  if (last > applied.sequence && !message(applied.sequence + 1)) {
    throw LostPosition(name_,
                       fmt::format("it no longer holds message {}, which this store needs next",
                                   applied.sequence + 1),
                       "replace the store with a backup of a replica that is further on (cairn "
                       "backup, cairn restore)");
  }
}

std::uint64_t Stream::join(const Mark& applied) const {
  Info found = info();
  if (!found && applied.sequence > 0) {
    throw LostPosition(
        name_,
        fmt::format("it does not exist, and this store is at its message {}", applied.sequence),
        start_afresh);
  }
  if (!found) found = create();
  check_safety(*found->Config);
  check_continuity(*found, applied);
  return found->State.LastSeq;
}

}  // namespace cairn::replica
