#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/output_row.hpp"

namespace cairn::cli {
namespace {

void print_matrix(const Covariances& matrix) {
  std::vector<std::string_view> keys = {""};
  keys.insert(keys.end(), matrix.ids.begin(), matrix.ids.end());
  Results table(Style::table, keys);
  for (std::size_t at = 0; const std::string& id : matrix.ids) {
    std::vector<Cell> row = {id};
    while (row.size() < keys.size()) row.emplace_back(matrix.values[at++]);
    table.add(row);
  }
  table.flush();
}

void print_entries(const Covariances& matrix) {
  Results results(Style::json, {"row", "column", "covariance"});
  for (std::size_t at = 0; const std::string& row : matrix.ids) {
    for (const std::string& column : matrix.ids) results.add({row, column, matrix.values[at++]});
  }
  results.flush();
}

ModelSummary store_model(Store& store, const Rule& rule) {
  ProgressLine progress("precomputing");
  return store.precompute(rule, [&](double done) { progress.show(done); });
}

void precompute(const Arguments& arguments) {
  const Rule rule = rule_of(arguments);
  if (!rule.method) throw UsageError("--method is required");
  const Style style = style_of(arguments);
  Store store = open_store(arguments, OpenMode::must_exist);
  if (arguments.flag("--show")) {
    // First, so that nothing changes if there is no matrix to show.
    const Covariances matrix = store.covariances(rule);
    store_model(store, rule);
    (style == Style::json ? print_entries : print_matrix)(matrix);
    return;
  }
  OutputRow(style).add_fields(store_model(store, rule)).print();
}

}  // namespace

std::vector<Command> precompute_commands() {
  const Parameter show = {"--show", "Print the matrix that svd or pca decomposes, on a small store",
                          Parameter::Kind::flag};
  return {{"precompute", "Store a method's peer groups or latent model",
           join({store_parameters(), {show}, rule_parameters()}), precompute}};
}

}  // namespace cairn::cli
