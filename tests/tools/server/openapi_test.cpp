#include "tests/support/text_files.hpp"
#include "tests/tools/server/films.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string.hpp>
#include <boost/json.hpp>

#include <set>
#include <sstream>

namespace cairn::test {
namespace {

namespace json = boost::json;
using Names = std::set<std::string>;

const json::value& document() {
  static const json::value parsed = json::parse(
      read_text(std::filesystem::path(__FILE__).parent_path() / "../../../docs/openapi.json"));
  return parsed;
}

const json::object& resolved(const json::value& node) {
  const json::value* const link = node.as_object().if_contains("$ref");
  return link ? resolved(document().at_pointer(link->as_string().subview(1))) : node.as_object();
}

/// The keyword's values, whether it has none, one or an array.
json::array listed(const json::object& schema, std::string_view keyword) {
  const json::value* const value = schema.if_contains(keyword);
  if (value == nullptr) return {};
  return value->is_array() ? value->get_array() : json::array(1, *value);
}

bool has_type(const json::value& value, const json::value& type) {
  if (type == "number") return value.is_number();
  if (type == "integer") return value.is_int64() || value.is_uint64();
  return type == "boolean" ? value.is_bool() : type.as_string() == to_string(value.kind());
}

bool conforms(const json::value& value, const json::value& node);

bool members_conform(const json::object& object, const json::object& schema) {
  const auto is_present = [&](const json::value& name) {
    return object.contains(name.as_string());
  };
  const auto is_allowed = [&](const json::key_value_pair& member) {
    const json::value* const named = schema.if_contains("properties");
    const json::value* rule = named ? named->as_object().if_contains(member.key()) : nullptr;
    if (rule == nullptr) rule = schema.if_contains("additionalProperties");
    return rule == nullptr || (rule->is_object() && conforms(member.value(), *rule));
  };
  return std::ranges::all_of(listed(schema, "required"), is_present) &&
         std::ranges::all_of(object, is_allowed);
}

// As much of JSON Schema as the file uses.
bool conforms(const json::value& value, const json::value& node) {
  const json::object& schema = resolved(node);
  const auto any_or_none = [&](std::string_view keyword, const auto& holds) {
    return !schema.contains(keyword) || std::ranges::any_of(listed(schema, keyword), holds);
  };
  const auto meets = [&](const json::value& part) { return conforms(value, part); };
  if (!any_or_none("type", [&](const auto& type) { return has_type(value, type); }) ||
      !any_or_none("enum", [&](const auto& word) { return word == value; }) ||
      !any_or_none("anyOf", meets) || !std::ranges::all_of(listed(schema, "allOf"), meets)) {
    return false;
  }
  if (value.is_object()) return members_conform(value.get_object(), schema);
  return !value.is_array() || !schema.contains("items") ||
         std::ranges::all_of(value.get_array(), [&](const json::value& element) {
           return conforms(element, schema.at("items"));
         });
}

void visit_operations(const auto& visit) {
  for (const auto& [path, item] : document().at("paths").as_object()) {
    for (const auto& [method, operation] : item.as_object()) {
      if (method == "parameters") continue;
      visit(boost::to_upper_copy(std::string(method)), std::string(path), operation.as_object());
    }
  }
}

void check_reply(const Reply& reply, const json::value& described) {
  INFO(reply.body);
  const std::string type = reply.headers.at("Content-Type");
  const json::value& content = resolved(described).at("content").at(type.substr(0, type.find(';')));
  CHECK(conforms(type == "application/json" ? reply.json() : json::value(reply.body),
                 content.at("schema")));
}

TEST_CASE_FIXTURE(ServedFilms, "the OpenAPI file has exactly the server's routes") {
  Names described;
  visit_operations([&](const auto& method, const auto& path, const auto& /*operation*/) {
    described.insert(fmt::format(R"(cairn_requests_total{{method="{}",route="{}",status="200"}} 0)",
                                 method, path));
  });
  Names served;
  std::istringstream lines(server.get("/metrics").body);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("cairn_requests_total") && line.find('/') != std::string::npos) {
      served.insert(line);
    }
  }
  CHECK(served == described);
}

TEST_CASE_FIXTURE(ServedFilms, "each operation takes its example, and answers as described") {
  visit_operations([&](const auto& method, std::string target, const json::object& operation) {
    INFO(method, " ", target);
    boost::replace_all(target, "{user}", "ann");
    boost::replace_all(target, "{item}", "Alien");
    std::string body;
    if (const json::value* const request = operation.if_contains("requestBody")) {
      const json::value& content = request->at("content").at("application/json");
      CHECK(conforms(content.at("example"), content.at("schema")));
      body = json::serialize(content.at("example"));
    }
    const Reply reply = server.call(method, target, body);
    REQUIRE(reply.status == 200);
    check_reply(reply, operation.at("responses").at("200"));
    check_reply(server.call(method, target, "{"), operation.at("responses").at("default"));
  });
}

TEST_CASE("a reply that breaks its schema is noticed") {
  const json::value& picks = document().at_pointer("/components/schemas/Picks");
  CHECK(conforms(json::parse(R"({"items":[{"item":"a","score":1,"source":"popular"}]})"), picks));
  for (const char* pick :
       {R"({"item":"a","score":1})", R"({"item":1,"score":1,"source":"popular"})",
        R"({"item":"a","score":1,"source":"luck"})",
        R"({"item":"a","score":1,"source":"popular","more":1})"}) {
    CHECK_FALSE(conforms(json::object{{"items", json::array(1, json::parse(pick))}}, picks));
  }
}

}  // namespace
}  // namespace cairn::test
