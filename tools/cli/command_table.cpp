#include "tools/cli/command_table.hpp"

#include "tools/cli/shared_flags.hpp"

namespace leaven::cli {
namespace {

Flag paths_operand(Arguments& given, std::string name, std::string text) {
  return operand(std::move(name), given.paths, std::move(text), Flag::Count::Many).required();
}

Command compile_command(Arguments& given) {
  const Flags own = {
      paths_operand(given, "RECIPE", "The recipes"),
      destination_flag(given, "OUT.lvb", "The pack to write").required(),
      enum_flag("--compress", {"auto", "none", "zstd", "plain"}, given.compression,
                "auto is the smallest, none never needs zstd, and plain keeps whole bytes"),
      depfile_flag(given),
  };
  return {"compile", "Compile recipes into one pack of bytecode", compile, {own}};
}

Command embed_command(Arguments& given) {
  const Flags own = {
      paths_operand(given, "PATH", "Recipes, or one pack of bytecode"),
      destination_flag(given, "OUT.c", "The source to write; its header goes beside it").required(),
      word_flag("--name", "PREFIX", given.name, "What the names in C start with; as the file is called if left out"),
      depfile_flag(given),
  };
  return {"embed", "Write a pack as C source, which links only the operators that it uses", embed, {own}};
}

Command render_command(Arguments& given) {
  const Flags own = {
      path_operand(given),
      seeds_operand(given),
      destination_flag(given, "DIR", "The folder to write in; the current one if left out"),
      output_flag(given),
      word_flag("--name", "TEMPLATE", given.name,
                "How to name the files, from {asset}, {output}, {seed}, {member}, {animation}, {direction} and "
                "{frame}; {asset}-{output}-{seed} if left out"),
      choice_flag("--format", {"png", "tga", "raw", "ktx2", "gif"},
                  "The kind of file; if left out, as --name ends, or else png. A gif is animated",
                  [&given](size_t index) { given.format = static_cast<FileFormat>(index); }),
      choice_flag("--depth", {"8", "16", "32"}, "Bits in a channel, where 32 is float, for raw and ktx2; 8 if left out",
                  [&given](size_t index) { given.depth = 8U << index; }),
      json_flag(given),
      toggle_flag("--skip-existing", given.skip_existing, "Leave a file that is there, and do not print it")
          .excludes({"--watch"}),
      toggle_flag("--orm", given.orm, "Pack occlusion, roughness and metallic into one output, `orm`")
          .excludes({"--lit"}),
      toggle_flag("--directx", given.directx, "Point green down in the output `normal`").excludes({"--lit"}),
  };
  return {"render",
          "Write a picture of each output for each seed",
          render,
          {own, view_flags(given), optional_population_flags(given), frame_flags(given), selection_flags(given),
           resource_flags(given)}};
}

Command serve_command(Arguments& given) {
  const Flags own = {
      number_flag("--fd", "N", given.descriptor, 3, 1 << 20,
                  "Share this inherited open file, in place of one in memory"),
  };
  return {"serve",
          "Answer lines of JSON on standard input with pixels in a shared file",
          serve,
          {own, resource_flags(given)}};
}

Command sheet_command(Arguments& given) {
  const Flags own = {
      path_operand(given),
      seeds_operand(given),
      destination_flag(given, "OUT.png|OUT.gif", "The picture to write; a .gif is animated").required(),
      output_flag(given),
      number_flag("--columns", "N", given.columns, 1, kMaxSide, "Pictures in a row; chosen to suit them if left out"),
  };
  return {"sheet",
          "Write many seeds as one labelled contact sheet",
          sheet,
          {own, view_flags(given), optional_population_flags(given), frame_flags(given), selection_flags(given),
           resource_flags(given)}};
}

Command atlas_command(Arguments& given) {
  AtlasArguments& pages = given.atlas;
  const Flags own = {
      path_operand(given),
      seeds_operand(given),
      destination_flag(given, "DIR", "The folder to write in").required(),
      output_flag(given, "The page, and after it each of its maps; color and normal if left out"),
      word_flag("--name", "PREFIX", given.name, "What the files' names start with; atlas if left out"),
      enum_flag("--format", {"pixi", "phaser", "aseprite"}, pages.format, "The kind of JSON"),
      list_flag("--animation", "NAME", given.animations, "Only this animation"),
      word_flag("--frame", "N", given.frames,
                "Only this frame or range, of the first animation unless others are named"),
      word_flag("--direction", "N", given.directions, "Only this direction, or a range such as 0..4"),
      word_flag("--max-size", "N|WxH", pages.max_size, "The largest page"),
      number_flag("--padding", "N", pages.padding, 0, 256, "Clear pixels between frames"),
      number_flag("--extrude", "N", pages.extrusion, 0, 256, "How often a frame's edge is repeated around it"),
      toggle_flag("--no-trim", pages.no_trim, "Keep each frame's clear margin"),
      toggle_flag("--no-bleed", pages.no_bleed, "Do not give clear pixels the nearest visible colour"),
      toggle_flag("--power-of-two", pages.power_of_two, "Make the sides of each page powers of two"),
      toggle_flag("--split-animations", pages.split_animations, "Let an animation span pages, for Phaser"),
      json_flag(given),
  };
  return {"atlas",
          "Pack every frame of every seed into pages, with JSON for an engine",
          atlas,
          {own, optional_population_flags(given), selection_flags(given), resource_flags(given)}};
}

Command tiles_command(Arguments& given) {
  TileArguments& set = given.tiles;
  const Flags own = {
      path_operand(given),
      one_seed_operand(given),
      destination_flag(given, "DIR", "The folder to write in").required(),
      output_flag(given),
      number_flag("--variants", "N", set.variants, 1, 1024,
                  "N tiles of which any two join, or N for each choice of corners"),
      number_flag("--corners", "K", set.corners, 1, 4,
                  "Kinds of corner in the Wang set; 2 if left out, or 1 with --variants"),
      word_flag("--into", "ASSET", set.into, "A second texture, which the first gives way to along a natural border")
          .excludes({"--corners"}),
      one_asset_flag(given, "texture"),
      size_flag(given, "The width of a tile, or both its sides"),
      set_flag(given),
  };
  return {"tiles",
          "Write tiles that join, with a tileset for Tiled and a preview of a field",
          tiles,
          {own, resource_flags(given)}};
}

Command export_command(Arguments& given) {
  const Flags own = {
      path_operand(given),
      one_seed_operand(given),
      destination_flag(given, "OUT.glb|OUT.obj", "The file to write. An .obj has its .mtl and maps beside it")
          .required(),
      list_flag("--animation", "NAME", given.animations, "Only this animation"),
      word_flag("--frame", "N", given.frames, "Only this frame, counted from 0, and no animation"),
      word_flag("--direction", "N", given.directions, "One direction, counted from 0"),
      one_asset_flag(given, "mesh"),
      number_flag("--size", "N", given.texture_size, 1, kMaxSide, "The side of a map, in pixels"),
      set_flag(given),
  };
  return {"export", "Write a mesh as glTF with its animations, or as OBJ", export_mesh, {own, resource_flags(given)}};
}

Command simulate_command(Arguments& given) {
  MotionArguments& motion = given.motion;
  const Flags own = {
      path_operand(given),
      one_seed_operand(given),
      destination_flag(given, "OUT",
                       "A .csv, or - for that on standard output; a .glb; a .png of the trails; a .gif; or a .snapshot")
          .required(),
      word_flag("--from", "TIME", motion.from, "The first time to write, as 2.5s, or as a frame such as 75f"),
      word_flag("--to", "TIME", motion.to, "The last"),
      number_flag("--every", "N", motion.every, 1, 1'000'000, "Write every Nth frame"),
      number_flag("--scale", "FACTOR", motion.scale, 1e-6, 1e6,
                  "Multiplies lengths and speeds in a .csv or .glb: 100 gives centimetres"),
      list_flag("--group", "NAME", motion.groups, "Write only this group, though all still move"),
      list_flag("--fire", "NAME@TIME", motion.firings, "Fire a trigger, as a game would"),
      list_flag("--label", "NAME=TEXT", motion.labels, "Write a group or named member under any other name"),
      word_flag("--start", "FILE", motion.start, "Start from a snapshot"),
      toggle_flag("--parent", motion.parent, "In a .glb, put each member under a node for its group"),
      toggle_flag("--turn", motion.turn, "In a .glb, turn each member along its path"),
      toggle_flag("--meshes", motion.meshes, "In a .glb, give each member its own mesh, in place of an empty"),
      one_asset_flag(given, "crowd"),
      size_flag(given, "The width of a preview, or both its sides"),
      set_flag(given),
  };
  return {"simulate", "Step a crowd, and write its motion or a preview of it", simulate, {own, resource_flags(given)}};
}

Command variety_command(Arguments& given) {
  const Flags own = {
      path_operand(given),
      one_seed_operand(given, "The population's seed"),
      destination_flag(given, "OUT.png", "The picture of the pairs; variety.png if left out"),
      number_flag("--pairs", "N", given.population.pairs, 1, 1000, "How many pairs to show"),
      toggle_flag("--pairs-only", given.pairs_only, "Neither count combinations nor try the draws"),
      json_flag(given, "Print a JSON object for each asset, in place of the report"),
  };
  return {"variety",
          "Show the nearest look-alikes, count combinations, and find draws with no visible effect",
          variety,
          {own, population_flags(given, "How many members to compare; 200 if left out", true), selection_flags(given),
           resource_flags(given)}};
}

Flags kept_file_flags(Arguments& given) {
  return {destination_flag(given, "OUT.recipe", "The recipe to write").required(),
          word_flag("--name", "NAME", given.name, "What to call its asset; made from the source and seed if left out")};
}

Command keep_command(Arguments& given) {
  const Flags own = {
      operand("RECIPE", given.paths, "The recipe").required(),
      one_seed_operand(given, "The variant"),
      one_asset_flag(given, "asset"),
      list_flag("--set", "NAME=VALUE", given.settings, "Set a param, which is kept too"),
  };
  return {"keep",
          "Write one variant as a recipe that lists its drawn values and modifiers",
          keep,
          {own, kept_file_flags(given)}};
}

Command breed_command(Arguments& given) {
  const Flags own = {
      operand("A", given.paths, "A kept recipe").required(),
      operand("B", given.paths, "Another").required(),
      one_seed_operand(given, "Which child"),
      number_flag("--mutation", "RATE", given.mutation, 0, 1, "The share of values that are drawn afresh, from 0 to 1"),
  };
  return {"breed", "Cross two kept variants of one asset, and keep the child", breed, {own, kept_file_flags(given)}};
}

Command fit_command(Arguments& given) {
  FitArguments& search = given.fit;
  const Flags own = {
      operand("IMAGE", given.paths, "A PNG or JPEG, or a folder of them").required(),
      destination_flag(given, "OUT.recipe|DIR", "The recipe to write, or for a folder, the folder to write in")
          .required(),
      enum_flag("--mode", {"auto", "material", "shapes"}, search.mode, "A texture that tiles, or a sprite of shapes"),
      number_flag("--bytes", "N", search.bytes, 0, 1 << 20, "The most that the bytecode may take"),
      number_flag("--effort", "N", search.effort, 1, 100, "How long to search"),
      word_flag("--seed", "SEED", search.seed, "Another gives another search"),
      toggle_flag("--vary", search.vary, "Let shapes wiggle and change colour from seed to seed"),
      toggle_flag("--donor", search.donor,
                  "Let a material embed a small piece of the image, if quilting that is closer"),
      json_flag(given, "Print a JSON object for each image, in place of its files' paths"),
      threads_flag(given),
  };
  return {"fit", "Find a short recipe that looks like an image, or one for each in a folder", fit_images, {own}};
}

Command gallery_command(Arguments& given) {
  const auto take_seeds = [&given](const std::string& text) {
    for (size_t at = 0, end = 0; end != std::string::npos; at = end + 1) {
      end = text.find(',', at);
      given.seeds.push_back(text.substr(at, end - at));
    }
  };
  const Flags own = {
      paths_operand(given, "RECIPE", "The recipes"),
      destination_flag(given, "DIR", "The folder for the page and its pictures").required(),
      word_flag("--name", "PAGE", given.page, "The page, as .md or .html"),
      {"--seeds", "SEED", "The seeds to show; if left out, 0 for a texture and 0..11 for a sprite", take_seeds,
       Flag::Count::Many},
      number_flag("--size", "N", given.picture_width, 2, 4096,
                  "The most that a picture is wide, though a sheet of sprites takes twice that"),
  };
  return {
      "gallery", "Write a page that shows each asset, with its size and params", gallery, {own, resource_flags(given)}};
}

Command format_command(Arguments& given) {
  const Flags own = {
      paths_operand(given, "RECIPE", "The recipes, or - for standard input to standard output"),
      toggle_flag("--check", given.check_only, "Only list those that would change, and fail if there are any"),
  };
  return {"fmt", "Rewrite recipes in the house style, keeping their comments and meaning", format, {own}};
}

Command check_command(Arguments& given) {
  const Flags own = {
      paths_operand(given, "PATH", "Recipes or bytecode"),
      number_flag("--seed-count", "N", given.seed_count, 0, 100'000'000, "How many seeds to try"),
  };
  return {"check",
          "Compile, then try many seeds and every animation, and report a `require` that fails or rarely holds",
          check,
          {own, selection_flags(given), resource_flags(given)}};
}

Command inspect_command(Arguments& given) {
  const Flags own = {path_operand(given), seeds_operand(given), output_flag(given)};
  return {"inspect",
          "List the assets, the bytecode, the bytes of each statement and the time of each operator",
          inspect,
          {own, frame_flags(given), selection_flags(given), resource_flags(given)}};
}

Command help_command(Arguments& given) {
  HelpArguments& wanted = given.help;
  const std::vector<std::string> shells = {"bash", "zsh", "fish"};
  const Flags own = {
      word_flag("NAME", "", wanted.topic, "What to describe; all are listed if left out"),
      toggle_flag("--markdown", wanted.markdown, "Print the whole reference as Markdown").excludes({"NAME"}),
      toggle_flag("--man", wanted.manual, "Print the manual page").excludes({"NAME", "--markdown"}),
      choice_flag("--completions", shells, "Print the completions for a shell",
                  [&wanted, shells](size_t index) { wanted.shell = shells[index]; })
          .excludes({"NAME", "--markdown", "--man"}),
  };
  return {"help", "Describe an operator, a library function or a command", help, {own}};
}

}  // namespace

std::vector<Command> all_commands(Arguments& given) {
  std::vector<Command> commands;
  for (const auto declare :
       {compile_command, embed_command, render_command, serve_command, sheet_command, atlas_command, tiles_command,
        export_command, simulate_command, variety_command, keep_command, breed_command, fit_command, gallery_command,
        format_command, check_command, inspect_command, help_command})
    commands.push_back(declare(given));
  return commands;
}

}  // namespace leaven::cli
