#pragma once

#include <cairn/cairn.hpp>

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/list.hpp>

#include <concepts>
#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// Each of the library's results is described here, once. The command's tables, the JSON of the
// command and the server, and Python's named tuples and columns all follow from it. Python programs
// may index a tuple by position, so a new field goes last. After a change, build `generate`.

/// `fields` is in parentheses. A const member function among them is a field too, and comes first.
#define CAIRN_RESULT(Type, fields, help)  \
  BOOST_DESCRIBE_STRUCT(Type, (), fields) \
  constexpr wire::Caption caption_of(const Type* /*any*/) { return {#Type, help}; }

namespace cairn {
namespace wire {

struct Caption {
  std::string_view type;
  std::string_view help;

  /// "Part" for Explanation::Part.
  [[nodiscard]] constexpr std::string_view name() const { return type.substr(type.rfind(':') + 1); }
};

}  // namespace wire

using CatalogPage = Page<CatalogEntry>;
using RatingsPage = Page<Rating>;

// clang-format off
CAIRN_RESULT(Explanation::Part, (id, is_user, amount, is_boost, rating),
             "What one item, one user or one boost contributed to a result.")
CAIRN_RESULT(Explanation, (parts, remainder),
             "A result's largest contributions. With the remainder they add up to its score.")
CAIRN_RESULT(Pick, (item, score, source, lag, because),
             "An item in a list. `lag` counts the ratings changed since its model was computed.")
CAIRN_RESULT(Prospect, (user, score, source, lag, because),
             "A user who is likely to want an item.")
CAIRN_RESULT(Neighbor, (id, similarity, common, lag, because, source),
             "A similar user or item, and how many ratings the two have in common.")
CAIRN_RESULT(Estimate, (value, neighbors, source, lag, because),
             "An estimated rating, and how many peers are behind it.")

CAIRN_RESULT(Trace::Terms, (xy, x, y, xx, yy),
             "X is the value of the user who asks, and Y is the entity's.")
CAIRN_RESULT(Trace::Entity, (item, terms, cases, initial),
             "One value of one item, and how many users gave it.")
CAIRN_RESULT(Trace::Case, (neighbor, sums, entities),
             "A user whom the query reached. `entities` are positions in Trace.entities.")
CAIRN_RESULT(Trace, (entities, cases),
             "The stages by which a query found its neighbours.")

CAIRN_RESULT(Rating, (user, item, value, time),
             "A rating as it was given. `time` is in epoch seconds.")
CAIRN_RESULT(Position, (offset, fingerprint),
             "How far an input has been applied.")
CAIRN_RESULT(CatalogEntry, (item, title, tags, hidden, fields),
             "What the store knows of an item, apart from its ratings.")
CAIRN_RESULT(CatalogPage, (entries, total, next),
             "A part of the catalogue. `next` is the `after` of the following page, if any.")
CAIRN_RESULT(RatingsPage, (entries, total, next),
             "Some of a user's or an item's ratings. `next` is the `after` of the following page.")
CAIRN_RESULT(Stats::Level, (value, ratings),
             "How many ratings have one value.")
CAIRN_RESULT(Stats, (users, items, ratings, entities, histogram, head_items, lone_items, disk_bytes,
                     cache_bytes),
             "`head_items` together hold half of the ratings, and `lone_items` have one each.")
CAIRN_RESULT(ModelSummary, (groups, dimensions, bytes),
             "The size of a stored model.")
CAIRN_RESULT(Covariances, (ids, values),
             "The matrix whose eigenvectors svd or pca takes.")

CAIRN_RESULT(LoadSummary, (rows, added, replaced, outdated),
             "`outdated` rows lost to a rating with a later time.")
CAIRN_RESULT(FileSummary, (name, columns, header, rows, skipped, held_back, bad, faults, title_rows,
                           matrix, first_time, last_time, counted_before),
             "How a file was read. `faults` describes the first of the `bad` rows.")
CAIRN_RESULT(ImportSummary, (files, load, scale, scale_inferred, users, items),
             "What an import read and stored.")
CAIRN_RESULT(IngestSummary, (file, durable, resumed, completed_row, stopped),
             "`durable` rows of the input are on disk, `resumed` of them from earlier runs.")

CAIRN_RESULT(Verification, (sound, ratings, faults),
             "What a check of the store found.")
CAIRN_RESULT(RepairReport::Loss, (user, ratings),
             "How many of a user's ratings could not be recovered.")
CAIRN_RESULT(RepairReport, (complete, ratings, ratings_before, lost_commits, lost, rebuilt_users,
                            placeholders, notes, damaged_files),
             "`damaged_files` is the folder that keeps the files as they were.")

CAIRN_RESULT(Accuracy, (rmse, mae, ndcg, precision, recall, coverage, popular_share),
             "A figure is None if there was nothing to measure it on.")
CAIRN_RESULT(Scorecard, (name, all, head, tail, repeated, next),
             "One method's accuracy on all new items, on the popular ones, on the rest, and so on.")
CAIRN_RESULT(Evaluation::AtK, (k, accuracy),
             "The accuracy with k peers.")
CAIRN_RESULT(Settings, (lists, ratings, next),
             "The saved rules for lists, for rating estimates and for `next`.")
CAIRN_RESULT(Tuning::Trial, (rule, score, seconds),
             "`score` is nDCG for lists, and RMSE for ratings.")
CAIRN_RESULT(Tuning::Outcome, (trials, best, current_score, best_score, improved,
                               current_seconds, best_seconds),
             "The scores are from a second split, which the search never saw.")
// clang-format on

namespace wire {

/// Python gets a class for each of these, and for every result that one of them holds.
using Results =
    boost::mp11::mp_list<Pick, Prospect, Neighbor, Estimate, Trace, Rating, Position, CatalogEntry,
                         CatalogPage, RatingsPage, Stats, ModelSummary, Covariances, ImportSummary,
                         IngestSummary, Verification, RepairReport, Scorecard, Evaluation::AtK,
                         Settings, Tuning::Outcome>;

template <class Type>
concept Described = requires(const Type* any) { caption_of(any); };

template <Described Result>
inline constexpr Caption caption = caption_of(static_cast<const Result*>(nullptr));

template <class Type>
concept Optional = std::same_as<Type, std::optional<typename Type::value_type>>;
template <class Type>
concept Vector = std::same_as<Type, std::vector<typename Type::value_type>>;

/// A list of descriptors, each with the `name` of a field and a `pointer` to it.
template <Described Result>
using Fields =
    boost::mp11::mp_append<boost::describe::describe_members<
                               Result, boost::describe::mod_public | boost::describe::mod_function>,
                           boost::describe::describe_members<Result, boost::describe::mod_public>>;

template <class Result, class Field>
using TypeOf = std::remove_cvref_t<std::invoke_result_t<decltype(Field::pointer), const Result&>>;

/// Calls visit(name, value) for each field, in order.
template <Described Result>
void for_each_field(const Result& result, const auto& visit) {
  boost::mp11::mp_for_each<Fields<Result>>(
      [&](auto field) { visit(std::string_view(field.name), std::invoke(field.pointer, result)); });
}

/// The same, with the names that tables and JSON use. These differ from the fields' own only where
/// they must match the columns of a rating file.
template <Described Result>
void for_each_key(const Result& result, const auto& visit) {
  for_each_field(result, [&](std::string_view name, const auto& value) {
    if constexpr (std::same_as<Result, Rating>) {
      if (name == "value") name = "rating";
      if (name == "time") name = "timestamp";
    }
    visit(name, value);
  });
}

}  // namespace wire
}  // namespace cairn
