# A sample that imports or embeds another file would break once it was saved elsewhere, so New does not offer it.
set(LEAVEN_SAMPLE_ROWS "")
foreach(folder IN ITEMS tools/editor/starters samples/materials samples/sprites samples/meshes samples/creatures
    samples/crowds)
  file(GLOB recipes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.recipe)
  cmake_path(GET folder FILENAME group)
  foreach(recipe IN LISTS recipes)
    file(READ ${recipe} text)
    cmake_path(GET recipe STEM name)
    if(text MATCHES "\n(texture|sprite|mesh|crowd) " AND NOT text MATCHES "(import |image\\(|palette\\(|model\\()\"")
      string(APPEND LEAVEN_SAMPLE_ROWS "      {\"${group}\", \"${name}\", R\"recipe(${text})recipe\"},\n")
    endif()
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipes})
endforeach()
configure_file(model/samples.cpp.in samples.cpp @ONLY)

add_library(leaven_editor_model STATIC EXCLUDE_FROM_ALL
  model/arena.cpp model/build.cpp model/catalog.cpp model/choices.cpp model/control_edits.cpp model/controls.cpp
  model/document.cpp model/draws.cpp model/exports.cpp model/lane.cpp model/painter.cpp model/plane_cache.cpp
  model/polygon.cpp model/previewer.cpp model/recovery.cpp model/rehearsal.cpp model/rename.cpp model/session.cpp
  model/step_edits.cpp model/steps.cpp model/text.cpp model/thumbnails.cpp model/values.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/samples.cpp)
leaven_tool_target(leaven_editor_model)
target_link_libraries(leaven_editor_model
  PUBLIC leaven_common leaven_compiler leaven::runtime Threads::Threads PRIVATE leaven_formatter leaven_preview leaven_mesh_files)

find_package(PkgConfig REQUIRED)
pkg_check_modules(window IMPORTED_TARGET QUIET sdl2 imgui gl)
option(LEAVEN_EDITOR "Build leaven-editor, with SDL2, Dear ImGui and OpenGL" ${window_FOUND})
if(NOT LEAVEN_EDITOR)
  return()
elseif(NOT window_FOUND)
  message(FATAL_ERROR "LEAVEN_EDITOR needs the pkg-config modules sdl2, imgui and gl")
endif()

add_executable(leaven-editor
  ui/arena_pane.cpp ui/canvases.cpp ui/commands.cpp ui/details.cpp ui/dialogs.cpp ui/file_chooser.cpp
  ui/files.cpp ui/gallery.cpp ui/locks.cpp ui/main.cpp ui/polygon_canvas.cpp ui/preview_pane.cpp ui/step_list.cpp ui/text_pane.cpp
  ui/textures.cpp ui/viewport.cpp ui/widgets.cpp ui/window.cpp ui/workspace.cpp)
leaven_tool_target(leaven-editor)
target_link_libraries(leaven-editor PRIVATE leaven_editor_model PkgConfig::window ${CMAKE_DL_LIBS})

# It is apart from the rest, so that the package needs no display.
if(LEAVEN_INSTALL)
  install(TARGETS leaven-editor COMPONENT editor EXCLUDE_FROM_ALL)
endif()
