#include "tools/replica/publisher.hpp"

#include "tools/replica/stream.hpp"

#include <fmt/format.h>
#include <boost/json/parse.hpp>

#include <charconv>
#include <utility>

namespace cairn::replica {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_writes = 4096;
constexpr std::size_t most_bytes = std::size_t{128} << 20U;

// Long enough for the servers to elect a leader.
constexpr auto time_to_confirm = 25s;
constexpr auto time_to_apply = 2s;
constexpr auto time_to_arrive = 1s;
// A write is sent again once the stream is seen to lack it: nats-server 2.9 numbers messages by a
// count of repeats that each copy keeps for itself. A replica that is far behind cannot see that,
// and waits this long.
constexpr auto time_to_retry_blindly = 20s;
constexpr auto between_reviews = 100ms;
static_assert(2 * time_to_confirm < least_duplicate_window);

// 0, which no write has, if there is none.
std::uint64_t number_after(std::string_view prefix, std::string_view text) {
  std::uint64_t number = 0;
  if (text.starts_with(prefix)) {
    std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
  }
  return number;
}

std::exception_ptr unavailable(const std::string& why) {
  return std::make_exception_ptr(Unavailable(why));
}

}  // namespace

Publisher::Publisher(const Connection& connection, std::string subject)
    : connection_(&connection),
      subject_(std::move(subject)),
      inbox_(connection),
      sender_([this] { send_loop(); }),
      receiver_([this](const std::stop_token& stop) { receive_loop(stop); }) {}

Publisher::~Publisher() { close(); }

void Publisher::publish(std::string body, Replica::Done done) {
  std::unique_lock lock(mutex_);
  if (closed_ || writes_.size() >= most_writes || bytes_ >= most_bytes) {
    const char* const why =
        closed_ ? "this replica has stopped" : "too many writes are waiting for the stream";
    lock.unlock();
    return done(unavailable(why), {});
  }
  bytes_ += body.size();
  const auto now = Clock::now();
  writes_.emplace(++last_number_, Write{.body = std::make_shared<std::string>(std::move(body)),
                                        .done = std::move(done),
                                        .deadline = now + time_to_confirm,
                                        .last_try = now});
  unsent_.push_back(last_number_);
  work_.notify_one();
}

void Publisher::settle(const Message& message, const Verdict& verdict) {
  if (const auto write = remove(number_after(id_prefix_, message.id))) {
    write->done(verdict.refusal, {message.mark.sequence, verdict.effective});
  }
}

void Publisher::level_with(Clock::time_point time) {
  const std::lock_guard lock(mutex_);
  level_ = time;
}

void Publisher::close() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  work_.notify_one();
  while (!writes_.empty()) {
    auto& [key, write] = *writes_.begin();
    const std::uint64_t number = key;
    write.trouble = "this replica has stopped";
    lock.unlock();
    give_up(number);
    lock.lock();
  }
}

void Publisher::send_loop() {
  auto next_review = Clock::now();
  for (;;) {
    std::unique_lock lock(mutex_);
    work_.wait_until(lock, next_review, [&] { return closed_ || !unsent_.empty(); });
    if (closed_) return;
    std::vector<std::uint64_t> due = std::exchange(unsent_, {});
    lock.unlock();
    if (Clock::now() >= next_review) {
      review(due);
      next_review = Clock::now() + between_reviews;
    }
    for (const std::uint64_t number : due) send(number);
  }
}

// Gives up on the writes whose time is over, and adds to `due` those to send again.
void Publisher::review(std::vector<std::uint64_t>& due) {
  std::vector<std::uint64_t> late;
  {
    const std::lock_guard lock(mutex_);
    const auto now = Clock::now();
    for (auto& [number, write] : writes_) {
      if (now >= write.deadline) {
        late.push_back(number);
      } else if (write.sequence == 0 && (level_ >= write.last_try + time_to_arrive ||
                                         now >= write.last_try + time_to_retry_blindly)) {
        write.last_try = now;
        due.push_back(number);
      }
    }
  }
  for (const std::uint64_t number : late) give_up(number);
}

void Publisher::send(std::uint64_t number) {
  // libnats would keep it until it reconnects, when the stream may have forgotten the first try.
  if (!connection_->is_up()) {
    return amend(number, [](Write& write) { write.trouble = "no NATS server is reachable"; });
  }
  std::shared_ptr<const std::string> body;
  amend(number, [&](const Write& write) {
    if (Clock::now() < write.deadline) body = write.body;
  });
  if (!body) return;

  const std::string token = std::to_string(number);
  natsMsg* made = nullptr;
  natsStatus status = NATS_MAX_PAYLOAD;
  if (std::cmp_less_equal(body->size(), connection_->max_payload())) {
    status = natsMsg_Create(&made, subject_.c_str(), inbox_.subject(token).c_str(), body->data(),
                            static_cast<int>(body->size()));
  }
  const NatsMessage message(made);
  if (status == NATS_OK) status = natsMsgHeader_Set(made, id_header, (id_prefix_ + token).c_str());
  if (status == NATS_OK) status = natsConnection_PublishMsg(connection_->get(), made);
  if (status == NATS_MAX_PAYLOAD) {
    refuse(number, fmt::format("the write has {} bytes, and NATS takes at most {} with its headers "
                               "(max_payload); send it in parts",
                               body->size(), connection_->max_payload()));
  } else if (status != NATS_OK) {
    amend(number, [&](Write& write) { write.trouble = natsStatus_GetText(status); });
  }
}

void Publisher::receive_loop(const std::stop_token& stop) {
  const std::string prefix = inbox_.subject("");
  while (!stop.stop_requested()) {
    if (const NatsMessage answer = inbox_.receive(1s)) {
      hear(number_after(prefix, natsMsg_GetSubject(answer.get())), body_of(answer));
    } else if (connection_->is_closed()) {
      return;
    }
  }
}

void Publisher::hear(std::uint64_t number, std::string_view answer) {
  boost::system::error_code ignored;
  const boost::json::value json = boost::json::parse(answer, ignored);
  const auto integer = [&](std::string_view path) {
    const auto* const found = json.find_pointer(path, ignored);
    return found != nullptr && found->is_int64() ? found->get_int64() : 0;
  };
  if (integer("/error/err_code") == JSStreamMessageExceedsMaximumErr) {
    return refuse(number, "the write is over the stream's max_msg_size; send it in parts");
  }
  const auto* const error = json.find_pointer("/error/description", ignored);
  const std::int64_t sequence = integer("/seq");
  amend(number, [&](Write& write) {
    if (error != nullptr && error->is_string()) {
      write.trouble = error->get_string();
    } else if (sequence > 0 && write.sequence == 0) {
      write.sequence = static_cast<std::uint64_t>(sequence);
      write.deadline = Clock::now() + time_to_apply;
    }
  });
}

void Publisher::amend(std::uint64_t number, const std::function<void(Write&)>& change) {
  const std::lock_guard lock(mutex_);
  if (const auto found = writes_.find(number); found != writes_.end()) change(found->second);
}

// Whoever removes a write answers for it, so that happens once.
std::optional<Publisher::Write> Publisher::remove(std::uint64_t number) {
  const std::lock_guard lock(mutex_);
  auto node = writes_.extract(number);
  if (!node) return std::nullopt;
  bytes_ -= node.mapped().body->size();
  return std::move(node.mapped());
}

void Publisher::give_up(std::uint64_t number) {
  const auto write = remove(number);
  if (!write) return;
  if (write->sequence != 0) return write->done(nullptr, {write->sequence, std::nullopt});
  write->done(unavailable(fmt::format("the stream did not confirm the write ({}), but may have it",
                                      write->trouble)),
              {});
}

void Publisher::refuse(std::uint64_t number, const std::string& why) {
  if (const auto write = remove(number)) {
    write->done(std::make_exception_ptr(Error(ErrorKind::invalid_input, why)), {});
  }
}

}  // namespace cairn::replica
