#pragma once

#include <memory>
#include <utility>

namespace cairn::crn {

/// A T on loan from the calling thread's pool, which gets it back when this is destroyed.
///
/// A query needs large arrays for a few microseconds, and allocating them afresh would take longer
/// than the query. A borrowed T is as its last user left it, so set it up before you read it. A T
/// must not itself hold a Scratch.
template <class T>
class Scratch {
 public:
  Scratch() : entry_(std::move(pool())) {
    if (entry_) {
      pool() = std::move(entry_->next);
    } else {
      entry_ = std::make_unique<Entry>();
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(Scratch&& other) noexcept {
    entry_.swap(other.entry_);
    return *this;
  }
  ~Scratch() {
    if (!entry_) return;
    entry_->next = std::move(pool());
    pool() = std::move(entry_);
  }

  T& operator*() const { return entry_->value; }
  T* operator->() const { return &entry_->value; }

 private:
  // The pool is a linked list, so that giving an entry back cannot fail.
  struct Entry {
    T value;
    std::unique_ptr<Entry> next;
  };
  static std::unique_ptr<Entry>& pool() {
    thread_local std::unique_ptr<Entry> first;
    return first;
  }

  std::unique_ptr<Entry> entry_;
};

}  // namespace cairn::crn
