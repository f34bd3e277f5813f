#include "tools/python/handle.hpp"

#include "tools/python/arguments.hpp"

#include <pthread.h>

#include <string>
#include <thread>
#include <tuple>
#include <utility>

namespace cairn::python {
namespace {

/// How many forks lie between the first process and this one.
unsigned forks() {
  static unsigned count = 0;
  [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++count; });
  return count;
}

}  // namespace

Handle::Handle(Store store)
    : store_(std::make_unique<Store>(std::move(store))), forks_at_opening_(forks()) {}

Handle::~Handle() {
  snapshots_->erase(this);
  // Closing would wait for threads that only the parent has.
  if (inherited()) std::ignore = store_.release();
}

Handle::Call::Call(Handle& handle) : handle_(handle) {
  handle_.require_open();
  ++handle_.calls_;
}

Handle::Call::~Call() {
  --handle_.calls_;
  if (handle_.closed_) handle_.release_if_idle();
}

void Handle::close() {
  if (inherited()) return;
  closed_ = true;
  snapshots_->erase(this);
  while (!is_snapshot_ && !snapshots_->empty()) {
    // Through its Python object, which keeps it alive while close() lets other threads run.
    py::cast(snapshots_->begin()->first, py::return_value_policy::reference).attr("close")();
  }
  release_if_idle();
  while (calls_ > 0 && !Callbacks::running()) {
    without_gil([] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
}

bool Handle::closed() const { return closed_ || inherited(); }

void Handle::require_open() const {
  if (!closed()) return;
  throw BindingError("ClosedError",
                     closed_
                         ? "the store is closed"
                         : "the store was opened before this process forked; open it again here");
}

void Handle::refuse_if_waiting_for_self(std::string_view name) const {
  if (is_snapshot_) return;
  if (calls_ > 0 && Callbacks::running()) {
    refuse(std::string(name) + " waits for the calls under way, so a callback cannot ask for it");
  }
  for (const auto& [snapshot, thread] : *snapshots_) {
    if (thread != std::this_thread::get_id()) continue;
    refuse(std::string(name) + " waits for open snapshots, so close this thread's first");
  }
}

std::unique_ptr<Handle> Handle::snapshot() {
  auto handle = std::make_unique<Handle>(run([](const Store& store) { return store.snapshot(); }));
  // Another thread may have closed this one meanwhile.
  require_open();
  handle->is_snapshot_ = true;
  handle->snapshots_ = snapshots_;
  snapshots_->emplace(handle.get(), std::this_thread::get_id());
  return handle;
}

bool Handle::inherited() const { return forks() != forks_at_opening_; }

void Handle::release_if_idle() {
  if (calls_ > 0 || !store_) return;
  auto store = std::move(store_);
  // Counted as a call, so that close() on another thread waits until the folder is free.
  ++calls_;
  without_gil([&] { store.reset(); });
  --calls_;
}

void Callbacks::poll() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_poll_) return;
  enter([] {});
  next_poll_ = now + poll_interval;
}

Progress Callbacks::progress(py::handle callback) {
  if (!callable_or_none(callback, "progress")) return [this](double) { poll(); };
  return [this, callback](double done) { enter([&] { callback(done); }); };
}

}  // namespace cairn::python
