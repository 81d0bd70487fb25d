find_package(fmt REQUIRED)
leaven_find_library(libzstd)

# The standard library goes into the compiler as text.
set(standard_files
  std/maths.recipe std/shapes.recipe std/patterns.recipe std/adjustments.recipe std/filters.recipe std/surfaces.recipe
  std/faces.recipe std/probes.recipe
  std/effects.recipe std/parts.recipe std/solids.recipe std/shading.recipe std/modifiers.recipe)
set(LEAVEN_STANDARD_FILES "")
foreach(name IN LISTS standard_files)
  file(READ ${name} text)
  string(APPEND LEAVEN_STANDARD_FILES "      {\"${name}\", R\"recipe(${text})recipe\"},\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${standard_files})
configure_file(standard_files.cpp.in standard_files.cpp @ONLY)

add_library(leaven_compiler STATIC
  check_assets.cpp check_crowds.cpp check_operators.cpp checker.cpp compiler.cpp disassembler.cpp fitting.cpp
  modules.cpp part_names.cpp stored_picks.cpp types.cpp ${CMAKE_CURRENT_BINARY_DIR}/standard_files.cpp
  encode/chunk.cpp encode/code_writer.cpp encode/dense_writer.cpp encode/layout_writer.cpp encode/linker.cpp
  lower/assets.cpp lower/choices.cpp lower/crowds.cpp lower/modifiers.cpp lower/outlines.cpp lower/point_solver.cpp
  lower/probes.cpp
  lower/calls.cpp lower/embedding.cpp lower/literals.cpp lower/lowerer.cpp lower/models.cpp lower/statements.cpp lower/values.cpp
  keep/breeding.cpp keep/combinations.cpp keep/dial.cpp keep/effects.cpp keep/kept_assets.cpp keep/labels.cpp
  keep/listing.cpp keep/lists.cpp keep/resolver.cpp keep/specimen.cpp keep/subject.cpp
  syntax/comments.cpp syntax/constant.cpp syntax/diagnostics.cpp syntax/expressions.cpp syntax/keep.cpp syntax/lexer.cpp
  syntax/parser.cpp syntax/source.cpp)
leaven_tool_target(leaven_compiler)
target_link_libraries(leaven_compiler PUBLIC leaven_vm leaven_manual leaven_files fmt::fmt PRIVATE leaven_readers PkgConfig::libzstd)
add_subdirectory(format)
