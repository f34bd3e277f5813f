#pragma once

#include "tools/python/cancelling.hpp"
#include "tools/python/gil.hpp"

#include <cairn/store.hpp>

#include <chrono>
#include <map>
#include <memory>
#include <string_view>
#include <thread>

namespace cairn::python {

/// A Store that can be closed while other threads are using it. The GIL guards every member.
class Handle {
 public:
  explicit Handle(Store store);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle();

  /// Runs work(store) without the GIL. Raises ClosedError if the store is closed.
  template <class Work>
  auto run(const Work& work) {
    const Call call(*this);
    const CancelScope scope(cancel_options());
    return without_gil([&] { return work(*store_); });
  }

  /// Refuses new calls, and waits for those under way. A callback cannot wait for its own call, so
  /// from there the store closes when the last call returns.
  void close();
  [[nodiscard]] bool closed() const;
  void require_open() const;
  /// For a call that waits for every query and snapshot. It would wait for ever in a query's
  /// callback, or on a thread that has a snapshot open.
  void refuse_if_waiting_for_self(std::string_view name) const;
  /// Closing this handle closes the snapshot too.
  std::unique_ptr<Handle> snapshot();

 private:
  using Snapshots = std::map<Handle*, std::thread::id>;

  class Call {
   public:
    explicit Call(Handle& handle);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    Handle& handle_;
  };

  [[nodiscard]] bool inherited() const;
  void release_if_idle();

  std::unique_ptr<Store> store_;
  std::size_t calls_ = 0;
  unsigned forks_at_opening_;
  bool closed_ = false;
  /// The open snapshots of one store, each with the thread that took it. They all share this.
  std::shared_ptr<Snapshots> snapshots_ = std::make_shared<Snapshots>();
  bool is_snapshot_ = false;
};

/// Lets one call of the library run Python code, from whichever threads that call uses.
class Callbacks {
 public:
  /// Runs pending signal handlers and then `work`, under the GIL.
  template <class Work>
  auto enter(const Work& work) const {
    return with_gil([&] {
      const Depth depth;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      return work();
    });
  }

  /// Raises KeyboardInterrupt if Ctrl-C was pressed. It is cheap enough to call often, but only
  /// from one thread at a time.
  void poll();
  /// Calls `callback`, or only polls if that is None. It must outlive the result.
  Progress progress(py::handle callback);

  /// Whether this thread is inside enter().
  static bool running() { return Depth::level > 0; }
  static constexpr std::chrono::milliseconds poll_interval{50};

 private:
  struct Depth {
    Depth() { ++level; }
    ~Depth() { --level; }
    static inline thread_local int level = 0;
  };

  std::chrono::steady_clock::time_point next_poll_;
};

using StoreClass = py::class_<Handle>;

void bind_writes(py::module_& module, StoreClass& store);
void bind_queries(py::module_& module, StoreClass& store);
void bind_bulk(py::module_& module, StoreClass& store);
void bind_files(py::module_& module, StoreClass& store);
void bind_accuracy(py::module_& module, StoreClass& store);

}  // namespace cairn::python
