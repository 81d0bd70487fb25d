#include "tools/cli/shared_flags.hpp"

#include "tools/cli/input.hpp"

namespace leaven::cli {

Flag path_operand(Arguments& given) { return operand("PATH", given.paths, "A recipe or bytecode").required(); }

Flag seeds_operand(Arguments& given) {
  return operand("SEED", given.seeds, "Seeds, ranges such as 1..100, or - for standard input; 0 if left out",
                 Flag::Count::Many);
}

// It takes them all, so that the command can say why one is the limit.
Flag one_seed_operand(Arguments& given, const std::string& text) {
  return operand("SEED", given.seeds, with_default(text, "0"), Flag::Count::Many);
}

Flag destination_flag(Arguments& given, std::string value, const std::string& text) {
  return word_flag("-o", std::move(value), given.destination, text);
}

Flag depfile_flag(Arguments& given) {
  return word_flag("--depfile", "FILE", given.depfile, "Also write the files that were read, as a Make rule");
}

Flag json_flag(Arguments& given, std::string text) { return toggle_flag("--json", given.json, std::move(text)); }

Flag output_flag(Arguments& given, const std::string& text) {
  return list_flag("--output", "NAME", given.outputs, text);
}

Flag one_asset_flag(Arguments& given, std::string_view kind) {
  const auto take = [&given](const std::string& name) {
    if (!given.assets.empty()) throw BadUsage("this command takes one --asset");
    given.assets = {name};
  };
  return {"--asset", "NAME", fmt::format("Which {}, if there are several", kind), take, Flag::Count::Repeated};
}

Flag size_flag(Arguments& given, const std::string& text) { return word_flag("--size", "N|WxH", given.size, text); }

Flag set_flag(Arguments& given) {
  return list_flag("--set", "NAME=VALUE", given.settings, "Set a param to a number or #colour");
}

Flag threads_flag(Arguments& given) {
  return number_flag("--threads", "N", given.threads, 1, 256, "How many threads; every core if left out");
}

Flags selection_flags(Arguments& given) {
  return {list_flag("--asset", "NAME", given.assets, "Only this asset"), size_flag(given), set_flag(given)};
}

Flags frame_flags(Arguments& given) {
  return {list_flag("--animation", "NAME", given.animations, "This animation, or `all`, in place of the first"),
          word_flag("--frame", "N", given.frames, "A frame counted from 0, a range such as 0..3, or `all`"),
          word_flag("--direction", "N", given.directions, "A direction counted from 0, a range, or `all`")};
}

Flags view_flags(Arguments& given) {
  return {
      toggle_flag("--lit", given.lit, "Show the asset lit, as the outputs `lit` (flat) and, for a texture, `sphere`"),
      number_flag("--repeat", "N", given.repeat, 1, kMaxSide, "Tile each picture N times across and down"),
      {"--background", "COLOR", "Lay the pictures over a colour such as '#203040', or black, white or clear",
       [&given](const std::string& text) { given.background = parse_background(text); }},
      toggle_flag("--watch", given.watch, "Do it again whenever the recipe or a file that it reads changes")};
}

Flags resource_flags(Arguments& given) {
  constexpr uint64_t kMost = uint64_t{1} << 43;  // in MiB, that is still a number of bytes
  return {threads_flag(given),
          number_flag("--max-memory", "MIB", given.max_memory_mib, 1, kMost, "The memory budget of a variant"),
          number_flag("--max-work", "N", given.max_work, 1, kMost,
                      "The pixel work budget of a variant; 200 billion if left out"),
          number_flag("--max-steps", "N", given.max_steps, 1, kMost,
                      "The instruction budget of a variant; 10 million if left out"),
          enum_flag("--simd", {"best", "none", "baseline", "avx2", "avx512"}, given.simd,
                    "The instruction set, which changes no pixel")};
}

Flags population_flags(Arguments& given, const std::string& count_text, bool always) {
  PopulationArguments& own = given.population;
  return {number_flag("--count", "N", own.count, 1, 1'000'000, count_text),
          toggle_flag("--distinct", own.distinct, "Draw a member again if it looks like an earlier one")
              .needs(always ? "" : "--count"),
          number_flag("--min-distance", "D", own.min_distance, 0.01F, 50,
                      "How far apart members must look, as a mean in CIELAB")
              .needs(always ? "" : "--distinct"),
          number_flag("--attempts", "N", own.attempts, 1, 1'000'000,
                      "How often to draw one member before giving up; 500 if left out")
              .needs(always ? "" : "--count")};
}

Flags optional_population_flags(Arguments& given) {
  return population_flags(given, "Take N members of each seed's population, which keep to the quotas", false);
}

}  // namespace leaven::cli
