// `leaven serve`: a line of JSON for each line of JSON, with the pixels in a shared file.
#include "tools/cli/serve.hpp"

#include "tools/cli/record.hpp"
#include "tools/cli/serve_request.hpp"
#include "tools/cli/shared_file.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <iostream>
#include <list>

namespace leaven::cli {
namespace {

constexpr size_t kImageAlignment = 64;
constexpr size_t kMostServedImages = 1 << 20;
constexpr size_t kMostCachedInputs = 16;

// Compiles a path again only when it, or a file that it reads, has other bytes.
class InputCache {
 public:
  const Input& at(const std::string& path) {
    std::error_code unknown;
    if (std::filesystem::exists(path, unknown) && !std::filesystem::is_regular_file(path, unknown))
      throw Failure(fmt::format("{} is not a regular file", path));  // a pipe could be waited on for ever
    const auto found =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& own) { return own.path == path; });
    if (found != entries_.end() && std::all_of(found->files.begin(), found->files.end(), is_unchanged)) {
      entries_.splice(entries_.begin(), entries_, found);
      return *found->input;
    }
    if (found != entries_.end()) entries_.erase(found);
    Entry entry = {path};
    entry.input = std::make_unique<Input>(path, [&](const std::filesystem::path& file) {
      if (!entry.files.contains(file)) entry.files[file] = digest_of(file);
    });
    if (entries_.size() == kMostCachedInputs) entries_.pop_back();
    return *entries_.emplace_front(std::move(entry)).input;
  }

 private:
  struct Entry {
    std::string path;
    std::map<std::filesystem::path, size_t> files;
    std::unique_ptr<Input> input;
  };

  static size_t digest_of(const std::filesystem::path& file) {
    std::error_code unknown;
    return std::filesystem::is_regular_file(file, unknown)
               ? std::hash<std::string>()(read_file(file, 2 * kMaxUnpackedBytes))
               : 0;
  }
  static bool is_unchanged(const std::pair<const std::filesystem::path, size_t>& file) {
    return digest_of(file.first) == file.second;
  }

  std::list<Entry> entries_;  // the latest first
};

// One frame of one variant, with all its outputs.
struct Portion {
  Job job;
  Seed seed;
  std::vector<leaven_target> targets;
  std::vector<size_t> offsets;
  std::vector<leaven_value> exports;
};

int host_has_gone(void* /*user*/, float /*done*/) {
  pollfd output = {STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) > 0 ? 1 : 0;
}

class Server {
 public:
  explicit Server(const Arguments& arguments)
      : arguments_(arguments),
        file_(arguments.descriptor),
        pool_(thread_count(arguments)),
        context_(make_context(arguments, pool_, {host_has_gone})) {}

  std::string answer(const std::string& line) {
    std::string id = "null";
    const auto refusal = [&](std::string_view message) {
      return fmt::format("{{\"id\":{},\"error\":{}}}\n", id,
                         json_string(message.substr(0, message.find_last_not_of('\n') + 1)));
    };
    try {
      const std::string images = deliver(read_request(line, arguments_, id));
      return fmt::format("{{\"id\":{},\"file\":{},\"file_size\":{},\"images\":[{}]}}\n", id,
                         file_.path().empty() ? "null" : json_string(file_.path()), file_.size(), images);
    } catch (const std::bad_alloc&) {
      return refusal("out of memory");
    } catch (const std::exception& fault) {
      return refusal(fault.what());
    }
  }

 private:
  std::string deliver(const ServeRequest& request) {
    const Input& input = inputs_.at(request.arguments.paths[0]);
    size_t end = request.keep ? used_ : 0;
    std::vector<Portion> portions = lay_out(input, request.arguments, end);
    file_.grow_to(end);
    expand(input, portions);
    used_ = end;
    std::vector<std::string> images;
    for (const Portion& portion : portions) describe(input.pack(), portion, request.arguments.depth, images);
    return fmt::format("{}", fmt::join(images, ","));
  }

  static std::vector<Portion> lay_out(const Input& input, const Arguments& arguments, size_t& end) {
    const std::vector<Job> jobs = input.jobs(arguments);
    std::vector<Portion> portions;
    size_t images = 0;
    const auto add = [&](const Job& job, const Seed& seed) {
      Portion& portion = portions.emplace_back(Portion{job, seed});
      portion.job.clips = {};
      portion.exports.resize(input.pack().asset(job.asset).export_count);
      for (const uint32_t output : job.outputs) {
        const leaven_format format = format_of({input.pack().output(job.asset, output).channels, arguments.depth});
        portion.targets.push_back({output, format});
        portion.offsets.push_back((end + kImageAlignment - 1) / kImageAlignment * kImageAlignment);
        end = portion.offsets.back() + leaven_pixel_bytes(format) * job.width * job.height;
        require_room(arguments, job, end);
        if (++images > kMostServedImages) throw Failure(fmt::format("a request may have {} images", kMostServedImages));
      }
    };
    Seeds seeds(arguments.seeds);
    while (const std::optional<Seed> seed = seeds.next()) {
      for (const Job& job : jobs) {
        for (const Clip& clip : job.clips) {
          for (uint32_t frame = 0; frame < clip.count; ++frame) add(job.at(clip, frame), *seed);
        }
      }
    }
    return portions;
  }

  void expand(const Input& input, std::vector<Portion>& portions) {
    std::vector<leaven_request> requests;
    for (Portion& portion : portions) {
      for (size_t i = 0; i < portion.targets.size(); ++i) portion.targets[i].pixels = file_.data() + portion.offsets[i];
      leaven_request& request = requests.emplace_back(portion.job.request(portion.seed.bits));
      request.targets = portion.targets.data();
      request.target_count = static_cast<uint32_t>(portion.targets.size());
      request.exports = portion.exports.data();
    }
    std::vector<leaven_error> errors(requests.size());
    context_.expand(input.pack(), requests, errors.data());
    for (size_t i = 0; i < errors.size(); ++i) {
      if (errors[i].status != LEAVEN_OK) throw Reported(input.describe(errors[i], portions[i].job, portions[i].seed));
    }
  }

  static void describe(const Pack& pack, const Portion& portion, uint32_t depth, std::vector<std::string>& images) {
    const Job& job = portion.job;
    const std::string facts = json_facts(pack, {job}, portion.seed, portion.exports);
    for (size_t i = 0; i < job.outputs.size(); ++i) {
      const leaven_output_info output = pack.output(job.asset, job.outputs[i]);
      images.push_back(fmt::format(
          R"({{"asset":{},"output":{},"seed":"{}","width":{},"height":{},"channels":{},"depth":{},"offset":{},)"
          R"("size":{}{}}})",
          json_string(job.name), json_string(output.name), portion.seed.text(), job.width, job.height, output.channels,
          depth, portion.offsets[i], leaven_pixel_bytes(portion.targets[i].format) * job.width * job.height, facts));
    }
  }

  const Arguments& arguments_;
  SharedFile file_;
  size_t used_ = 0;
  Pool pool_;
  Context context_;
  InputCache inputs_;
};

}  // namespace

void serve_requests(const Arguments& arguments, std::istream& requests,
                    const std::function<void(std::string_view)>& answer) {
  Server server(arguments);
  for (std::string line; std::getline(requests, line);) {
    if (line.find_first_not_of(" \t\r") != std::string::npos) answer(server.answer(line));
  }
}

int serve(const Arguments& arguments) {
  serve_requests(arguments, std::cin, print);
  return 0;
}

}  // namespace leaven::cli
