find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)

add_subdirectory(common)

add_library(leaven_preview STATIC
  preview/film.cpp preview/flat.cpp preview/material.cpp preview/sphere.cpp preview/studio.cpp)
leaven_target(leaven_preview)
target_link_libraries(leaven_preview PUBLIC leaven_files)

# The part of the command that `serve` needs, which a fuzzer links too.
add_library(leaven_serving STATIC
  cli/frames.cpp cli/input.cpp cli/print.cpp cli/progress.cpp cli/record.cpp cli/seeds.cpp cli/serve.cpp
  cli/serve_request.cpp cli/shared_file.cpp cli/variants.cpp cli/watch.cpp)
leaven_tool_target(leaven_serving)
target_link_libraries(leaven_serving PUBLIC leaven_common leaven_compiler leaven_json leaven::runtime
  nlohmann_json::nlohmann_json Threads::Threads)

add_executable(leaven
  cli/command_line.cpp cli/command_table.cpp cli/flag.cpp cli/keywords.cpp cli/reference.cpp cli/shared_flags.cpp
  cli/atlas.cpp cli/export.cpp cli/fit.cpp cli/tiled.cpp cli/tiles.cpp
  cli/draw_report.cpp cli/keep.cpp cli/sources.cpp
  cli/check.cpp cli/compile.cpp cli/format.cpp cli/gallery.cpp cli/gallery_page.cpp cli/help.cpp
  cli/inspect.cpp cli/lit.cpp cli/main.cpp cli/packing.cpp cli/render.cpp cli/sheet.cpp
  cli/contact_sheet.cpp cli/timeline.cpp cli/members.cpp cli/variety.cpp
  cli/motion_csv.cpp cli/playback.cpp cli/simulate.cpp
  cli/crowd/cutout.cpp cli/crowd/figures.cpp cli/crowd/ink.cpp cli/crowd/looks.cpp cli/crowd/marks.cpp
  cli/crowd/preview.cpp cli/crowd/stage.cpp cli/crowd/tails.cpp cli/crowd/trails.cpp
  cli/crowd/gait.cpp cli/crowd/glb.cpp cli/crowd/glb_keys.cpp cli/crowd/glb_looks.cpp
  cli/embedding.cpp cli/shell_help.cpp cli/views.cpp)
add_executable(leaven::cli ALIAS leaven)
set_target_properties(leaven PROPERTIES EXPORT_NAME cli)
leaven_tool_target(leaven)
target_include_directories(leaven SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(leaven PRIVATE leaven_serving leaven_common leaven_compiler leaven_fit leaven_readers leaven_formatter
  leaven_preview leaven::runtime leaven_json leaven_mesh_files CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
add_subdirectory(editor)
add_subdirectory(fit)
