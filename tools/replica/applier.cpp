#include "tools/replica/applier.hpp"

#include "tools/wire/update.hpp"

#include <future>
#include <utility>

namespace cairn::replica {
namespace {

constexpr std::string_view malformed = "it is not a well-formed change";
constexpr std::string_view bad_value = "it holds an id, rating or time that the store refuses";
constexpr std::string_view bad_settings = "it holds settings that the store refuses";
constexpr std::string_view over_limit = "it would take a count or a user past the store's limits";

bool is_refusal(const std::exception_ptr& fault) {
  try {
    std::rethrow_exception(fault);
  } catch (const Error& error) {
    return error.kind() == ErrorKind::invalid_input;
  } catch (...) {
    return false;
  }
}

// Any other fault is this machine's own, and setting the message aside would part it from the rest.
bool accepts(Verdict& verdict, std::string_view cause, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_input) throw;
    verdict = {0, std::current_exception(), cause};
    return false;
  }
}

// Batches that share one commit, and yet each have their own stamp and verdict.
class Group {
 public:
  Group(Store& store, std::string_view stream) : store_(&store), stream_(stream) {}

  void add(Batch batch, const Mark& mark, Verdict& verdict) {
    batch.set_stamp(std::chrono::floor<std::chrono::seconds>(mark.time).count());
    set_mark(batch, stream_, mark);
    members_.push_back({std::move(batch), mark, &verdict});
  }

  void commit() {
    if (members_.empty()) return;
    submit_together();
    const std::vector<Member> members = std::exchange(members_, {});
    for (const Member& member : members) {
      if (!member.fault) continue;
      if (!is_refusal(member.fault)) std::rethrow_exception(member.fault);
      *member.verdict = {0, member.fault, over_limit};
    }
    if (members.back().fault) {
      Batch passed;
      set_mark(passed, stream_, members.back().mark);
      store_->write(passed);
    }
  }

 private:
  struct Member {
    Batch batch;
    Mark mark;
    Verdict* verdict;
    std::exception_ptr fault = {};
  };

  // Queued from the store's own thread, the batches are all there before it next commits, so a
  // disk fault fails all that follow it. Queued from here, a later one could carry the mark past a
  // failure.
  void submit_together() {
    const auto finished = std::make_shared<std::promise<void>>();
    auto finish = finished->get_future();
    store_->submit({}, [this, finished](const std::exception_ptr&, std::size_t) {
      for (Member& member : members_) {
        store_->submit(std::move(member.batch),
                       [this, &member, finished](std::exception_ptr fault, std::size_t effective) {
                         member.fault = std::move(fault);
                         if (!member.fault) member.verdict->effective = effective;
                         if (&member == &members_.back()) finished->set_value();
                       });
      }
    });
    finish.wait();
  }

  Store* store_;
  std::string_view stream_;
  std::vector<Member> members_;
};

}  // namespace

std::vector<Verdict> apply_messages(Store& store, std::string_view stream,
                                    std::span<const Message> messages) {
  const Scale scale = store.scale();
  std::vector<Verdict> verdicts(messages.size());
  Group group(store, stream);
  for (std::size_t i = 0; i < messages.size(); ++i) {
    Verdict& verdict = verdicts[i];
    wire::Update update;
    const bool sound =
        accepts(verdict, malformed, [&] { update = wire::read_update(messages[i].body, scale); }) &&
        accepts(verdict, bad_value, [&] { store.check(update.batch); });
    if (sound && update.settings) {
      // Settings commit alone, before their mark. After a crash they are saved again, to no harm.
      group.commit();
      accepts(verdict, bad_settings, [&] { store.save_settings(*update.settings); });
    }
    group.add(sound ? std::move(update.batch) : Batch(), messages[i].mark, verdict);
  }
  group.commit();
  return verdicts;
}

}  // namespace cairn::replica
