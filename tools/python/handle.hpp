#pragma once

#include "tools/python/cancelling.hpp"
#include "tools/python/gil.hpp"

#include <cairn/store.hpp>

#include <chrono>
#include <exception>
#include <memory>
#include <string_view>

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
  /// For a call that waits for the others, and so would wait for ever in one of their callbacks.
  void refuse_in_callback(std::string_view name) const;

 private:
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
};

/// The way back into Python from one call of the library, on whichever thread that uses.
class Callbacks {
 public:
  /// Runs pending signal handlers and then `work`, under the GIL. After one failure every later
  /// entry fails alike, which stops the job's other threads.
  template <class Work>
  auto enter(const Work& work) {
    return with_gil([&] {
      if (fault_) std::rethrow_exception(fault_);
      const Depth depth;
      try {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        return work();
      } catch (...) {
        fault_ = std::current_exception();
        throw;
      }
    });
  }

  /// Lets Ctrl-C in. Cheap enough to call often, from one thread at a time.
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

  std::exception_ptr fault_;
  std::chrono::steady_clock::time_point next_poll_;
};

using StoreClass = py::class_<Handle>;

void bind_writes(py::module_& module, StoreClass& store);
void bind_queries(py::module_& module, StoreClass& store);
void bind_bulk(py::module_& module, StoreClass& store);
void bind_files(py::module_& module, StoreClass& store);
void bind_accuracy(py::module_& module, StoreClass& store);

}  // namespace cairn::python
