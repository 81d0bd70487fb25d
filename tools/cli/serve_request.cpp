#include "tools/cli/serve_request.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace leaven::cli {
namespace {

using RequestJson = nlohmann::json;

// Values are spelt as on the command line, so a whole number and its text are the same.
std::string word_of(const std::string& key, const RequestJson& value) {
  if (value.is_number_integer()) return value.dump();
  if (!value.is_string())
    throw Failure(fmt::format("`{}` takes text or whole numbers of up to 64 bits, and has {}", key,
                              value.is_number() ? value.dump() : fmt::format("a JSON {}", value.type_name())));
  if (value.get_ref<const std::string&>().find('\0') != std::string::npos)
    throw Failure(fmt::format("`{}` holds a null character", key));
  return value;
}

std::vector<std::string> words_of(const std::string& key, const RequestJson& value) {
  if (!value.is_array()) return {word_of(key, value)};
  if (value.empty()) throw Failure(fmt::format("`{}` is an empty list; leave it out for the default", key));
  std::vector<std::string> words;
  for (const RequestJson& item : value) words.push_back(word_of(key, item));
  return words;
}

std::string size_of(const RequestJson& value) {
  const std::vector<std::string> sides = words_of("size", value);
  if (sides.size() > 2) throw Failure("`size` is a width, or a width and a height");
  return sides.size() == 1 ? sides[0] : sides[0] + 'x' + sides[1];
}

std::vector<std::string> settings_of(const RequestJson& params) {
  if (!params.is_object()) throw Failure("`params` is an object, such as {\"rows\": 6}");
  std::vector<std::string> settings;
  for (const auto& param : params.items()) {
    const RequestJson& value = param.value();
    const std::string text = value.is_number_float()
                                 ? fmt::format("{:.50f}", value.get<double>())
                                 : (value.is_boolean() ? value.dump() : word_of(param.key(), value));
    settings.push_back(param.key() + '=' + text);
  }
  return settings;
}

void take_key(const std::string& key, const RequestJson& value, ServeRequest& request) {
  Arguments& arguments = request.arguments;
  const std::map<std::string_view, std::function<void()>> takers = {
      {"id", [] {}},
      {"path", [&] { arguments.paths = {word_of(key, value)}; }},
      {"seeds", [&] { arguments.seeds = words_of(key, value); }},
      {"size", [&] { arguments.size = size_of(value); }},
      {"params", [&] { arguments.settings = settings_of(value); }},
      {"asset", [&] { arguments.assets = words_of(key, value); }},
      {"output", [&] { arguments.outputs = words_of(key, value); }},
      {"animation", [&] { arguments.animations = words_of(key, value); }},
      {"frame", [&] { arguments.frames = word_of(key, value); }},
      {"direction", [&] { arguments.directions = word_of(key, value); }},
      {"depth",
       [&] {
         if (!value.is_number_integer() || (value != 8 && value != 16 && value != 32))
           throw Failure("`depth` is 8, 16 or 32");
         arguments.depth = value;
       }},
      {"keep", [&] {
         if (!value.is_boolean()) throw Failure("`keep` is true or false");
         request.keep = value;
       }}};
  if (const auto taker = takers.find(key); taker != takers.end()) return taker->second();
  std::vector<std::string_view> keys;
  keys.reserve(takers.size());
  for (const auto& taker : takers) keys.push_back(taker.first);
  throw Failure(fmt::format("a request has no `{}`{}", key, compiler::suggest_or_list(key, keys, "it has")));
}

RequestJson parse_request(const std::string& line) {
  try {
    return RequestJson::parse(line);
  } catch (const RequestJson::exception& fault) {
    const std::string_view message = fault.what();
    throw Failure(fmt::format("this line is not JSON:{}", message.substr(message.find(']') + 1, 200)));
  }
}

}  // namespace

ServeRequest read_request(const std::string& line, const Arguments& defaults, std::string& id) {
  const RequestJson given = parse_request(line);
  if (!given.is_object()) throw Failure(R"(a request is an object, such as {"path": "wall.recipe", "seeds": [1, 2]})");
  if (given.contains("id")) {
    if (given["id"].is_structured()) throw Failure("`id` is text or a number");
    id = given["id"].dump();
  }
  ServeRequest request = {defaults};
  for (const auto& entry : given.items()) {
    if (!entry.value().is_null()) take_key(entry.key(), entry.value(), request);
  }
  if (request.arguments.paths.empty()) throw Failure("the request has no `path`");
  const std::vector<std::string>& seeds = request.arguments.seeds;
  if (std::count(seeds.begin(), seeds.end(), "-") != 0) throw Failure("`-` is no seed here; list them");
  return request;
}

}  // namespace leaven::cli
