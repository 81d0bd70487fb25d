add_library(leaven_format OBJECT container.cpp dense_code.cpp)
leaven_game_target(leaven_format)

if(LEAVEN_TOOLS)
  add_library(leaven_manual STATIC manual.cpp)
  leaven_target(leaven_manual)

  find_package(GIF 5.1 REQUIRED)
  find_package(JPEG REQUIRED)
  leaven_find_library(libdeflate)
  add_library(leaven_files STATIC
    files/color_table.cpp files/file_io.cpp files/gif_writer.cpp files/jpeg_writer.cpp files/ktx2_writer.cpp
    files/mipmaps.cpp files/picture.cpp files/picture_file.cpp files/png_writer.cpp files/tga_writer.cpp)
  leaven_target(leaven_files)
  target_link_libraries(leaven_files PRIVATE GIF::GIF JPEG::JPEG PkgConfig::libdeflate)

  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  add_library(leaven_json STATIC files/atlas_json.cpp files/json_string.cpp)
  leaven_tool_target(leaven_json)
  target_link_libraries(leaven_json PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

  add_library(leaven_mesh_files STATIC
    files/glb_document.cpp files/glb_props.cpp files/glb_writer.cpp files/obj_writer.cpp files/rig.cpp)
  leaven_tool_target(leaven_mesh_files)
  target_include_directories(leaven_mesh_files PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)  # for its plain structs
  target_link_libraries(leaven_mesh_files PRIVATE leaven_files fmt::fmt nlohmann_json::nlohmann_json)
  add_subdirectory(readers)
endif()
