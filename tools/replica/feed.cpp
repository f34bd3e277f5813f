#include "tools/replica/feed.hpp"

#include <fmt/format.h>

namespace cairn::replica {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr std::size_t pull_messages = 4096;
constexpr std::int64_t pull_bytes = 4 << 20;
// The server answers even an empty pull by then, so a longer silence means that it has gone.
constexpr nanoseconds pull_life = 1s;
constexpr auto longest_silence = 2500ms;
constexpr nanoseconds consumer_life = 15s;

}  // namespace

Feed::Feed(const Connection& connection, const std::string& stream, std::uint64_t sequence)
    : connection_(&connection), inbox_(connection), sequence_(sequence) {
  jsConsumerConfig config;
  jsConsumerConfig_Init(&config);
  config.DeliverPolicy = js_DeliverByStartSequence;
  config.OptStartSeq = sequence + 1;
  config.AckPolicy = js_AckNone;
  config.MemoryStorage = true;
  config.InactiveThreshold = consumer_life.count();

  jsConsumerInfo* answer = nullptr;
  jsErrCode code{};
  const natsStatus status =
      js_AddConsumer(&answer, connection.jetstream(), stream.c_str(), &config, nullptr, &code);
  const Owned<jsConsumerInfo, jsConsumerInfo_Destroy> consumer(answer);
  require(status, "read the stream " + stream, code);
  pull_subject_ = fmt::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", stream, consumer->Name);
}

// natsSubscription_Fetch would leave no pull open while the store commits.
void Feed::pull() {
  const std::string request =
      fmt::format(R"({{"batch":{},"max_bytes":{},"expires":{}}})", pull_messages,
                  pull_bytes + connection_->max_payload(), pull_life.count());
  broken_ = natsConnection_PublishRequestString(connection_->get(), pull_subject_.c_str(),
                                                inbox_.subject("feed").c_str(),
                                                request.c_str()) != NATS_OK;
  awaited_ = pull_messages;
}

void Feed::take(const NatsMessage& delivery, std::vector<Message>& messages) {
  // Only a stream's message has a reply subject. Anything else tells why the pull is over.
  if (natsMsg_GetReply(delivery.get()) == nullptr) {
    const bool expired = header_of(delivery, "Status") == "408";
    const bool full = header_of(delivery, "Description").ends_with("MaxBytes");
    broken_ = !expired && !full;
    awaited_ = 0;
    return;
  }
  --awaited_;
  jsMsgMetaData* answer = nullptr;
  const natsStatus status = natsMsg_GetMetaData(&answer, delivery.get());
  const Owned<jsMsgMetaData, jsMsgMetaData_Destroy> about(answer);
  broken_ = status != NATS_OK || about->Sequence.Stream > sequence_ + 1;
  // A consumer on a copy that is behind starts earlier than it was asked to.
  if (broken_ || about->Sequence.Stream <= sequence_) return;
  messages.push_back({{++sequence_, nanoseconds(about->Timestamp)},
                      header_of(delivery, id_header),
                      std::string(body_of(delivery))});
}

std::vector<Message> Feed::next() {
  std::vector<Message> messages;
  if (awaited_ == 0) pull();
  while (!broken_ && awaited_ > 0 && (messages.empty() || inbox_.has_more())) {
    if (const NatsMessage delivery = inbox_.receive(longest_silence)) {
      take(delivery, messages);
    } else {
      broken_ = true;
    }
  }
  // The next messages travel while these are applied.
  if (!broken_ && awaited_ == 0) pull();
  return messages;
}

}  // namespace cairn::replica
