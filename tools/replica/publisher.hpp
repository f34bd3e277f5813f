#pragma once

#include "tools/replica/applier.hpp"
#include "tools/replica/connection.hpp"
#include "tools/replica/replica.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace cairn::replica {

/// Sends writes to a stream, again if need be, and answers for each. Safe to share between threads.
class Publisher {
 public:
  using Clock = std::chrono::steady_clock;

  Publisher(const Connection& connection, std::string subject);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  /// Prompt once the connection is closed.
  ~Publisher();

  /// As Replica::publish.
  void publish(std::string body, Replica::Done done);
  /// Answers for a message that has been applied, if it is one of ours.
  void settle(const Message& message, const Verdict& verdict);
  /// Learns that all the stream held at `time` has been settled.
  void level_with(Clock::time_point time);
  /// Answers for every write in hand, and refuses later ones.
  void close();

 private:
  struct Write {
    std::shared_ptr<const std::string> body;
    Replica::Done done;
    Clock::time_point deadline;
    Clock::time_point last_try;
    std::uint64_t sequence = 0;  // Known once the stream has it.
    std::string trouble = "no answer";
  };

  void send_loop();
  void review(std::vector<std::uint64_t>& due);
  void send(std::uint64_t number);
  void receive_loop(const std::stop_token& stop);
  void hear(std::uint64_t number, std::string_view answer);
  void amend(std::uint64_t number, const std::function<void(Write&)>& change);
  std::optional<Write> remove(std::uint64_t number);
  void give_up(std::uint64_t number);
  void refuse(std::uint64_t number, const std::string& why);

  const Connection* connection_;
  std::string subject_;
  std::string id_prefix_ = unique_token() + "-";
  Inbox inbox_;

  std::mutex mutex_;
  std::condition_variable work_;
  std::map<std::uint64_t, Write> writes_;
  std::vector<std::uint64_t> unsent_;
  std::uint64_t last_number_ = 0;
  std::size_t bytes_ = 0;
  Clock::time_point level_;
  bool closed_ = false;

  std::jthread sender_;
  std::jthread receiver_;
};

}  // namespace cairn::replica
