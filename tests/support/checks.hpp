#pragma once

#include <cairn/store.hpp>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/model.hpp"
#include "tests/support/reference/matrix.hpp"

namespace cairn::test {

/// The store holds the model's ratings, however they are read back, and counts them alike.
void check_contents(const Store& store, const Model& model);

/// The store answers as the reference formulas do.
void check_neighbors(const Store& store, const reference::Matrix& matrix, Target target,
                     const ListOptions& options);
void check_estimates(const Store& store, const reference::Matrix& matrix, Target target,
                     const std::vector<std::string>& items, const Rule& rule);
void check_list(const Store& store, const reference::Matrix& matrix, Target target,
                const ListOptions& options);
void check_similar(const Store& store, const reference::Matrix& matrix, const std::string& item,
                   const ListOptions& options);
void check_audience(const Store& store, const reference::Matrix& matrix, const std::string& item,
                    const ListOptions& options);

/// Two answers that Cairn promises to be equal are.
void check_same(const std::vector<Neighbor>& left, const std::vector<Neighbor>& right);
void check_same(const std::vector<Pick>& left, const std::vector<Pick>& right);
void check_same(const std::vector<Prospect>& left, const std::vector<Prospect>& right);
void check_same(const Estimate& left, const Estimate& right);

/// The ids of a list, joined by spaces.
std::string ids(const std::vector<Neighbor>& neighbors);
std::string ids(const std::vector<Pick>& picks);
std::string ids(const std::vector<Prospect>& users);

inline constexpr ErrorKind invalid = ErrorKind::invalid_input;

/// Runs `action`, which must throw an Error of this kind whose message holds `words`.
void check_error(ErrorKind kind, const std::string& words, const std::function<void()>& action);

}  // namespace cairn::test
