#pragma once

#include <cairn/store.hpp>

#include <boost/asio/associated_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

// Writes that take a Boost.Asio completion token: a callback, use_future, use_awaitable, ...
//
// Each completes once the write is on disk, on the handler's associated executor, which has work
// until then. While the store's queue is full, starting one blocks: that is the back-pressure.
// A write that has started cannot be cancelled.

namespace cairn {
namespace detail {

/// The handler receives the fault, then the count of effective changes as each of `Result`.
template <class... Result>
struct StartWrite {
  template <class Handler>
  void operator()(Handler handler, Batch batch) const {
    auto guard = boost::asio::make_work_guard(boost::asio::get_associated_executor(handler));
    // A WriteHandler must be copyable, and Asio's handlers need not be.
    auto waiting =
        std::make_shared<std::pair<Handler, decltype(guard)>>(std::move(handler), std::move(guard));
    const auto done = [waiting](std::exception_ptr fault, std::size_t effective) {
      const auto work = std::move(waiting->second);
      boost::asio::post(work.get_executor(), [complete = std::move(waiting->first),
                                              fault = std::move(fault), effective]() mutable {
        static_cast<void>(effective);
        std::move(complete)(std::move(fault), static_cast<Result>(effective)...);
      });
    };
    try {
      store->submit(std::move(batch), done);
    } catch (const Error&) {
      done(std::current_exception(), 0);
    }
  }

  Store* store;
};

template <class... Result, class Token>
auto start_write(Store& store, Batch batch, Token&& token) {  // NOLINT(*-missing-std-forward)
  return boost::asio::async_initiate<Token, void(std::exception_ptr, Result...)>(
      StartWrite<Result...>{&store}, token, std::move(batch));
}

}  // namespace detail

/// Completes with (std::exception_ptr, std::size_t): how many of the changes had an effect.
template <class Token>
auto async_write(Store& store, Batch batch, Token&& token) {
  return detail::start_write<std::size_t>(store, std::move(batch), std::forward<Token>(token));
}

/// Completes with (std::exception_ptr).
template <class Token>
auto async_rate(Store& store, std::string_view user, std::string_view item, double value,
                std::optional<Time> time, Token&& token) {
  return detail::start_write<>(store, std::move(Batch().rate(user, item, value, time)),
                               std::forward<Token>(token));
}

template <class Token>
auto async_rate(Store& store, std::string_view user, std::string_view item, double value,
                Token&& token) {
  return async_rate(store, user, item, value, std::nullopt, std::forward<Token>(token));
}

/// Completes with (std::exception_ptr, bool): whether there was such a rating.
template <class Token>
auto async_unrate(Store& store, std::string_view user, std::string_view item, Token&& token) {
  return detail::start_write<bool>(store, std::move(Batch().unrate(user, item)),
                                   std::forward<Token>(token));
}

}  // namespace cairn
