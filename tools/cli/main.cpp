// Reads the command line, and turns failures into exit statuses.
#include "tools/cli/input.hpp"
#include "tools/cli/shell_help.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <csignal>
#include <cstring>

namespace leaven::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

using Command = int (*)(const Arguments&);

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("leaven {}, bytecode format {}", LEAVEN_VERSION, kFormatVersion));
    app_.footer(
        "`leaven PATH SEED...` is short for `leaven render PATH SEED...`.\n"
        "PATH is a recipe or bytecode. A seed is a 64-bit integer, a range such as 1..100, or - for standard input.");
    app_.require_subcommand(1);
    add_compile();
    add_embed();
    add_render();
    add_serve();
    add_sheet();
    add_atlas();
    add_tiles();
    add_export();
    add_simulate();
    add_variety();
    add_keep();
    add_breed();
    add_fit();
    add_gallery();

    CLI::App& format_command =
        add("fmt", "Rewrite recipes in the house style, keeping their comments and meaning", format);
    format_command.add_option("RECIPE", arguments_.paths, "The recipes, or - for standard input to standard output")
        ->required();
    format_command.add_flag("--check", arguments_.check_only,
                            "Only list those that would change, and fail if there are any");

    CLI::App& check_command = add(
        "check", "Compile, then try many seeds and every animation, and report a `require` that fails or rarely holds",
        check);
    check_command.add_option("PATH", arguments_.paths, "Recipes or bytecode")->required();
    check_command.add_option("--seeds", arguments_.tries, "How many seeds to try")
        ->capture_default_str()
        ->check(CLI::Range(0, 100'000'000));
    add_selection(check_command);

    CLI::App& inspect_command = add(
        "inspect", "List the assets, the bytecode, the bytes of each statement and the time of each operator", inspect);
    add_path_and_seeds(inspect_command);
    add_frames(inspect_command);
    add_selection(inspect_command);

    CLI::App& help_command = add("help", "Describe an operator, a library function or a command", help);
    help_command.add_option("NAME", arguments_.topic, "What to describe; all are listed if left out");
    help_command.add_flag("--markdown", arguments_.markdown, "Print the whole reference as Markdown");
    help_command.add_flag("--man", manual_, "Print the manual page");
    help_command.add_option("--completions", shell_, "Print the completions for a shell")
        ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  }

  int run(std::vector<std::string> words) {
    if (words.empty()) {
      fmt::print(stderr, "{}", app_.help());
      return kBadUsage;
    }
    if (words.size() == 2 && words[0] == "help" && is_command(words[1])) words = {words[1], "--help"};
    const bool general = words[0] == "-h" || words[0] == "--help" || words[0] == "--version";
    if (!general && !is_command(words[0])) {
      refuse_misspelt_command(words[0]);
      words.insert(words.begin(), "render");
    }
    std::reverse(words.begin(), words.end());
    try {
      app_.parse(words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const bool about_seeds =
          std::string_view(error.what()).find("--seed") != std::string_view::npos && app_.got_subcommand("render");
      throw BadUsage(fmt::format("{}{}", error.what(),
                                 about_seeds ? "; seeds follow the path, as in `leaven wall.recipe 1 2 3`" : ""));
    }
    if (!manual_ && shell_.empty()) return chosen_(arguments_);
    print(manual_ ? manual_page(app_.get_description() + '\n' + app_.get_footer(), described())
                  : completions_for(shell_, described()));
    return 0;
  }

 private:
  [[nodiscard]] std::vector<CommandHelp> described() const {
    std::vector<CommandHelp> commands;
    for (const CLI::App* command : app_.get_subcommands({})) {
      commands.push_back({command->get_name(), command->get_description()});
      for (const CLI::Option* option : command->get_options()) {
        const std::string type = option->get_type_name();  // as in TEXT:{png,tga}
        const size_t open = type.find('{');
        commands.back().flags.push_back(
            {option->get_name(), option->get_items_expected_max() == 0 ? "" : type.substr(0, type.find(':')),
             option->get_description(),
             open == std::string::npos ? std::vector<std::string>()
                                       : CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',')});
      }
    }
    return commands;
  }

  [[nodiscard]] bool is_command(const std::string& word) const {
    return std::find(names_.begin(), names_.end(), word) != names_.end();
  }

  void refuse_misspelt_command(const std::string& word) const {
    std::error_code unknown;
    if (word.starts_with('-') || word.find_first_of("./") != std::string::npos ||
        std::filesystem::exists(word, unknown))
      return;
    throw BadUsage(fmt::format("`{}` is neither a command nor a file{}", word,
                               compiler::suggest_or_list(word, names_, "the commands are")));
  }

  CLI::App& add(const char* name, const char* description, Command command) {
    names_.emplace_back(name);
    return *app_.add_subcommand(name, description)->callback([this, command] { chosen_ = command; });
  }

  template <class Enum, class Choice>
  static void add_choice(CLI::App& command, const char* flag, Choice& choice, const std::vector<std::string>& words,
                         const char* text) {
    const auto take = [&choice, words](const std::string& word) {
      choice = static_cast<Enum>(std::find(words.begin(), words.end(), word) - words.begin());
    };
    command.add_option_function<std::string>(flag, take, text)->check(CLI::IsMember(words));
  }

  void add_path_and_seeds(CLI::App& command) {
    command
        .add_option_function<std::string>(
            "PATH", [this](const std::string& path) { arguments_.paths = {path}; }, "A recipe or bytecode")
        ->required();
    command.add_option("SEED", arguments_.seeds,
                       "Seeds, ranges such as 1..100, or - for standard input; 0 if left out");
    command.add_option("--output", arguments_.outputs, "Only this output; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME");
  }

  void add_frames(CLI::App& command) {
    command
        .add_option("--animation", arguments_.animations,
                    "This animation, or `all`, in place of the first; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME");
    command.add_option("--frame", arguments_.frames, "A frame counted from 0, a range such as 0..3, or `all`")
        ->type_name("N");
    command.add_option("--direction", arguments_.directions, "A direction counted from 0, a range, or `all`")
        ->type_name("N");
  }

  void add_selection(CLI::App& command) {
    command.add_option("--asset", arguments_.assets, "Only this asset; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME");
    command.add_option("--size", arguments_.size, "The width, keeping the aspect, or both sides")->type_name("N|WxH");
    command.add_option("--set", arguments_.settings, "Set a param to a number or #colour; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    add_resources(command);
  }

  void add_resources(CLI::App& command) {
    command.add_option("--threads", arguments_.threads, "How many threads; every core if left out")
        ->check(CLI::Range(1, 256));
    const CLI::Range positive(uint64_t{1}, uint64_t{1} << 43, "POSITIVE");
    command.add_option("--max-memory", arguments_.max_memory_mib, "The memory budget of a variant, in MiB")
        ->capture_default_str()
        ->check(positive);
    command
        .add_option("--max-work", arguments_.max_work, "The pixel work budget of a variant; 200 billion if left out")
        ->check(positive);
    command
        .add_option("--max-steps", arguments_.max_steps, "The instruction budget of a variant; 10 million if left out")
        ->check(positive);
    add_choice<leaven_simd>(command, "--simd", arguments_.simd, {"best", "none", "baseline", "avx2"},
                            "The instruction set; all give the same pixels");
  }

  void add_population(CLI::App& command) {
    PopulationArguments& given = arguments_.population;
    command.add_option("--count", given.count, "Take N members of each seed's population, which keep to the quotas")
        ->check(CLI::Range(1, 1'000'000))
        ->type_name("N");
    command.add_flag("--distinct", given.distinct, "Draw a member again if it looks like an earlier one");
    command.add_option("--min-distance", given.min_distance, "How far apart members must look, as a mean in CIELAB")
        ->capture_default_str()
        ->check(CLI::Range(0.01, 50.0))
        ->type_name("D");
    command.add_option("--attempts", given.attempts, "How often to draw one member before giving up; 500 if left out")
        ->check(CLI::Range(1, 1'000'000))
        ->type_name("N");
  }

  // For the commands that take plain seeds unless they are told otherwise.
  void add_optional_population(CLI::App& command) {
    add_population(command);
    command.get_option("--distinct")->needs("--count");
    command.get_option("--attempts")->needs("--count");
    command.get_option("--min-distance")->needs("--distinct");
  }

  void add_view(CLI::App& command) {
    command.add_flag("--lit", arguments_.lit,
                     "Show the asset lit, as the outputs `lit` (flat) and, for a texture, `sphere`");
    command.add_option("--repeat", arguments_.repeat, "Tile each picture N times across and down")
        ->check(CLI::Range(1U, kMaxSide))
        ->type_name("N");
    command
        .add_option_function<std::string>(
            "--background", [this](const std::string& text) { arguments_.background = parse_background(text); },
            "Lay the pictures over a colour such as '#203040', or black, white or clear")
        ->type_name("COLOR");
    command.add_flag("--watch", arguments_.watch, "Do it again whenever the recipe or a file that it reads changes");
  }

  void add_compile() {
    CLI::App& command = add("compile", "Compile recipes into one pack of bytecode", compile);
    command.add_option("RECIPE", arguments_.paths, "The recipes")->required();
    command.add_option("-o", arguments_.destination, "The pack to write")->required()->type_name("OUT.lvb");
    add_choice<compiler::Compression>(command, "--compress", arguments_.compression, {"auto", "none", "zstd"},
                                      "auto, the default, uses zstd where that is smaller");
    add_depfile(command);
  }

  void add_depfile(CLI::App& command) {
    command.add_option("--depfile", arguments_.depfile, "Also write the files that were read, as a Make rule")
        ->type_name("FILE");
  }

  void add_embed() {
    CLI::App& command = add("embed", "Write a pack as C source, which links only the operators that it uses", embed);
    command.add_option("PATH", arguments_.paths, "Recipes, or one pack of bytecode")->required();
    command.add_option("-o", arguments_.destination, "The source to write; its header goes beside it")
        ->required()
        ->type_name("OUT.c");
    command.add_option("--name", arguments_.name, "What the names in C start with; as the file is called if left out")
        ->type_name("PREFIX");
    add_depfile(command);
  }

  void add_serve() {
    CLI::App& command = add("serve", "Answer lines of JSON on standard input with pixels in a shared file", serve);
    command.add_option("--fd", arguments_.descriptor, "Share this inherited open file, in place of one in memory")
        ->check(CLI::Range(3, 1 << 20))
        ->type_name("N");
    add_resources(command);
  }

  void add_render() {
    CLI::App& command = add("render", "Write a picture of each output for each seed", render);
    add_path_and_seeds(command);
    command.add_option("-o", arguments_.destination, "The folder to write in; the current one if left out")
        ->type_name("DIR");
    command
        .add_option(
            "--name", arguments_.name,
            "How to name the files, from {asset}, {output}, {seed}, {member}, {animation}, {direction} and {frame}; "
            "{asset}-{output}-{seed} if left out")
        ->type_name("TEMPLATE");
    add_choice<FileFormat>(command, "--format", arguments_.format, {"png", "tga", "raw", "ktx2", "gif"},
                           "The kind of file; if left out, as --name ends, or else png. A gif is animated");
    command.add_option("--depth", arguments_.depth, "Bits in a channel; 32 is float, for raw and ktx2")
        ->capture_default_str()
        ->check(CLI::IsMember({8, 16, 32}));
    command.add_flag("--json", arguments_.json, "Print a JSON object for each file, in place of its path");
    add_view(command);
    command.add_flag("--skip-existing", arguments_.skip_existing, "Leave a file that is there, and do not print it")
        ->excludes("--watch");
    command.add_flag("--orm", arguments_.orm, "Pack occlusion, roughness and metallic into one output, `orm`")
        ->excludes("--lit");
    command.add_flag("--directx", arguments_.directx, "Point green down in the output `normal`")->excludes("--lit");
    add_optional_population(command);
    add_frames(command);
    add_selection(command);
  }

  void add_sheet() {
    CLI::App& command = add("sheet", "Write many seeds as one labelled contact sheet", sheet);
    add_path_and_seeds(command);
    command.add_option("-o", arguments_.destination, "The picture to write; a .gif is animated")
        ->required()
        ->type_name("OUT.png");
    command.add_option("--columns", arguments_.columns, "Pictures in a row; chosen to suit them if left out")
        ->check(CLI::Range(1, 16384));
    add_view(command);
    add_optional_population(command);
    add_frames(command);
    add_selection(command);
  }

  void add_atlas() {
    CLI::App& command = add("atlas", "Pack every frame of every seed into pages, with JSON for an engine", atlas);
    AtlasArguments& given = arguments_.atlas;
    add_path_and_seeds(command);
    command.get_option("--output")->description("The page, and when repeated its maps; color and normal if left out");
    command.add_option("-o", arguments_.destination, "The folder to write in")->required()->type_name("DIR");
    command.add_option("--name", arguments_.name, "What the files' names start with; atlas if left out");
    add_choice<AtlasFormat>(command, "--format", given.format, {"pixi", "phaser", "aseprite"},
                            "The kind of JSON; pixi if left out");
    command.add_option("--animation", arguments_.animations, "Only this animation; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME");
    command.add_option("--direction", arguments_.directions, "Only this direction, or a range such as 0..4")
        ->type_name("N");
    command
        .add_option("--frame", arguments_.frames,
                    "Only this frame or range, of the first animation unless others are named")
        ->type_name("N");
    add_optional_population(command);
    command.add_option("--max-size", given.max_size, "The largest page")->capture_default_str()->type_name("N|WxH");
    command.add_option("--padding", given.padding, "Clear pixels between frames")
        ->capture_default_str()
        ->check(CLI::Range(0, 256));
    command.add_option("--extrude", given.extrusion, "How often a frame's edge is repeated around it")
        ->capture_default_str()
        ->check(CLI::Range(0, 256));
    command.add_flag("--no-trim", given.no_trim, "Keep each frame's clear margin");
    command.add_flag("--no-bleed", given.no_bleed, "Do not give clear pixels the nearest visible colour");
    command.add_flag("--power-of-two", given.power_of_two, "Make the sides of each page powers of two");
    command.add_flag("--split-animations", given.split_animations, "Let an animation span pages, for Phaser");
    command.add_flag("--json", arguments_.json, "Print a JSON object for each file, in place of its path");
    add_selection(command);
  }

  void add_tiles() {
    CLI::App& command = add("tiles", "Write tiles that join, with a tileset for Tiled and a preview of a field", tiles);
    TileArguments& given = arguments_.tiles;
    add_path_and_seeds(command);
    command.get_option("SEED")->description("One seed; 0 if left out");
    command.add_option("-o", arguments_.destination, "The folder to write in")->required()->type_name("DIR");
    command.add_option("--variants", given.variants, "N tiles of which any two join, or N for each choice of corners")
        ->check(CLI::Range(1, 1024))
        ->type_name("N");
    command
        .add_option("--corners", given.corners, "Kinds of corner in the Wang set; 2 if left out, or 1 with --variants")
        ->check(CLI::Range(1, 4))
        ->type_name("K");
    command.add_option("--into", given.into, "A second texture, which the first gives way to along a natural border")
        ->excludes("--corners")
        ->type_name("ASSET");
    add_selection(command);
    command.get_option("--asset")->description("Which texture, if there are several");
    command.get_option("--size")->description("The width of a tile, or both its sides");
  }

  void add_export() {
    CLI::App& command = add("export", "Write a mesh as glTF with its animations, or as OBJ", export_mesh);
    add_path_and_seeds(command);
    command.remove_option(command.get_option("--output"));
    command.get_option("SEED")->description("One seed; 0 if left out");
    command.add_option("-o", arguments_.destination, "The file to write. An .obj has its .mtl and maps beside it")
        ->required()
        ->type_name("OUT.glb|OUT.obj");
    add_frames(command);
    command.get_option("--animation")->description("Only this animation; may be repeated for a .glb");
    command.get_option("--frame")->description("Only this frame, counted from 0, and no animation");
    add_selection(command);
    command.get_option("--asset")->description("Which mesh, if there are several");
    command.remove_option(command.get_option("--size"));
    command.add_option("--texture-size,--size", arguments_.texture_size, "The side of a map, in pixels")
        ->capture_default_str()
        ->check(CLI::Range(1U, kMaxSide));
  }

  void add_simulate() {
    CLI::App& command = add("simulate", "Step a crowd, and write its motion or a preview of it", simulate);
    MotionArguments& given = arguments_.motion;
    add_path_and_seeds(command);
    command.remove_option(command.get_option("--output"));
    command.get_option("SEED")->description("One seed; 0 if left out");
    command
        .add_option("-o", arguments_.destination,
                    "A .csv, or - for that on standard output; a .glb; a .png of the trails; a .gif; or a .snapshot")
        ->required()
        ->type_name("OUT");
    command.add_option("--from", given.from, "The first time to write, as 2.5s, or as a frame such as 75f")
        ->capture_default_str()
        ->type_name("TIME");
    command.add_option("--to", given.to, "The last")->capture_default_str()->type_name("TIME");
    command.add_option("--every", given.every, "Write every Nth frame")
        ->check(CLI::Range(1, 1'000'000))
        ->type_name("N");
    command
        .add_option("--scale", given.scale, "Multiplies lengths and speeds in a .csv or .glb: 100 gives centimetres")
        ->check(CLI::Range(1e-6, 1e6))
        ->type_name("FACTOR");
    const auto add_repeated = [&](const char* flag, std::vector<std::string>& into, const char* type,
                                  const char* text) {
      command.add_option(flag, into, text + std::string("; may be repeated"))->allow_extra_args(false)->type_name(type);
    };
    add_repeated("--group", given.groups, "NAME", "Write only this group, though all still move");
    add_repeated("--fire", given.firings, "NAME@TIME", "Fire a trigger, as a game would");
    add_repeated("--label", given.labels, "NAME=TEXT", "Write a group or named member under any other name");
    command.add_option("--start", given.start, "Start from a snapshot")->type_name("FILE");
    command.add_flag("--parent", given.parent, "In a .glb, put each member under a node for its group");
    command.add_flag("--turn", given.turn, "In a .glb, turn each member along its path");
    command.add_flag("--meshes", given.meshes, "In a .glb, give each member its own mesh, in place of an empty");
    add_selection(command);
    command.get_option("--asset")->description("Which crowd, if there are several");
    command.get_option("--size")->description("The width of a preview, or both its sides");
  }

  void add_variety() {
    CLI::App& command = add(
        "variety", "Show the nearest look-alikes, count combinations, and find draws with no visible effect", variety);
    add_path_and_seeds(command);
    command.remove_option(command.get_option("--output"));
    command.get_option("SEED")->description("The population's seed; 0 if left out");
    command.add_option("-o", arguments_.destination, "The picture of the pairs; variety.png if left out")
        ->type_name("OUT.png");
    add_population(command);
    command.get_option("--count")->description("How many members to compare; 200 if left out");
    command.add_option("--pairs", arguments_.population.pairs, "How many pairs to show")
        ->capture_default_str()
        ->check(CLI::Range(1, 1000));
    command.add_flag("--pairs-only", arguments_.pairs_only, "Neither count combinations nor try the draws");
    command.add_flag("--json", arguments_.json, "Print a JSON object for each asset, in place of the report");
    add_selection(command);
  }

  void add_kept_file(CLI::App& command, const char* seed) {
    command.add_option("SEED", arguments_.seeds, seed);
    command.add_option("-o", arguments_.destination, "The recipe to write")->required()->type_name("OUT.recipe");
    command.add_option("--name", arguments_.name, "What to call its asset; made from the source and seed if left out");
  }

  void add_keep() {
    CLI::App& command = add("keep", "Write one variant as a recipe that lists its drawn values and modifiers", keep);
    command
        .add_option_function<std::string>(
            "PATH", [this](const std::string& path) { arguments_.paths = {path}; }, "A recipe")
        ->required();
    add_kept_file(command, "The variant; 0 if left out");
    command.add_option("--asset", arguments_.assets, "Which asset, if there are several")
        ->allow_extra_args(false)
        ->type_name("NAME");
    command.add_option("--set", arguments_.settings, "Set a param, which is kept too; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
  }

  void add_breed() {
    CLI::App& command = add("breed", "Cross two kept variants of one asset, and keep the child", breed);
    for (const char* parent : {"A", "B"}) {
      command
          .add_option_function<std::string>(
              parent, [this](const std::string& path) { arguments_.paths.push_back(path); }, "A kept recipe")
          ->required();
    }
    add_kept_file(command, "Which child; 0 if left out");
    command.add_option("--mutation", arguments_.mutation, "The share of values that are drawn afresh, from 0 to 1")
        ->capture_default_str()
        ->type_name("RATE");
  }

  void add_fit() {
    CLI::App& command =
        add("fit", "Find a short recipe that looks like an image, or one for each in a folder", fit_images);
    FitArguments& given = arguments_.fit;
    command
        .add_option_function<std::string>(
            "IMAGE", [this](const std::string& path) { arguments_.paths = {path}; },
            "A PNG or JPEG, or a folder of them")
        ->required();
    command.add_option("-o", arguments_.destination, "The recipe to write, or for a folder, the folder to write in")
        ->required()
        ->type_name("OUT.recipe|DIR");
    command.add_option("--mode", given.mode, "A texture that tiles, or a sprite of shapes")
        ->capture_default_str()
        ->check(CLI::IsMember({"auto", "material", "shapes"}));
    command.add_option("--bytes", given.bytes, "The most that the bytecode may take")
        ->capture_default_str()
        ->check(CLI::Range(0, 1 << 20));
    command.add_option("--effort", given.effort, "How long to search")
        ->capture_default_str()
        ->check(CLI::Range(1, 100));
    command.add_option("--seed", given.seed, "Another gives another search")->capture_default_str()->type_name("SEED");
    command.add_flag("--vary", given.vary, "Let shapes wiggle and change colour from seed to seed");
    command.add_flag("--donor", given.donor,
                     "Let a material embed a small piece of the image, if quilting that is closer");
    command.add_option("--threads", arguments_.threads, "How many threads; one for each core if left out")
        ->check(CLI::Range(1, 256));
    command.add_flag("--json", arguments_.json, "Print a JSON object for each image, in place of its files' paths");
  }

  void add_gallery() {
    CLI::App& command = add("gallery", "Write a page that shows each asset, with its size and params", gallery);
    command.add_option("RECIPE", arguments_.paths, "The recipes")->required();
    command.add_option("-o", arguments_.destination, "The folder for the page and its pictures")
        ->required()
        ->type_name("DIR");
    command.add_option("--name", arguments_.page, "The page, as .md or .html")->capture_default_str();
    command
        .add_option("--seeds", arguments_.seeds,
                    "The seeds to show; if left out, 0 for a texture and 0..11 for a sprite")
        ->delimiter(',')
        ->type_name("SEED");
    command
        .add_option("--size", arguments_.picture_width,
                    "The most that a picture is wide; a sheet of sprites takes twice that")
        ->capture_default_str()
        ->check(CLI::Range(2, 4096));
    add_resources(command);
  }

  CLI::App app_{"Leaven compiles recipes to tiny bytecode, and expands that into textures, sprites, meshes and crowds.",
                "leaven"};
  Arguments arguments_;
  std::vector<std::string_view> names_;
  Command chosen_ = nullptr;
  bool manual_ = false;
  std::string shell_;
};

int complain(int status, const char* lead, const char* message, const char* tail) {
  std::fprintf(stderr, "%s%s%s", lead, message, tail);
  return status;
}

}  // namespace

}  // namespace leaven::cli

int main(int argc, char** argv) {
  using namespace leaven::cli;
  // Both would end the program in the middle of a file. Ignored, they make the write fail instead.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return CommandLine().run({argv + 1, argv + argc});
  } catch (const BadUsage& error) {
    return complain(kBadUsage, "leaven: error: ", error.what(), "\nRun `leaven --help` for usage.\n");
  } catch (const Reported& error) {
    return complain(kFailed, "", error.what(), "");
  } catch (const std::bad_alloc&) {
    return complain(kFailed, "leaven: error: ", "out of memory", "\n");
  } catch (const std::exception& error) {
    return complain(kFailed, "leaven: error: ", error.what(), "\n");
  }
}
