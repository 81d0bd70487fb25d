add_library(leaven_runtime STATIC context.cpp crowd.cpp pack.cpp worker.cpp
  atlas/api.cpp atlas/atlas.cpp atlas/collector.cpp atlas/images.cpp atlas/layout.cpp atlas/packer.cpp
  atlas/pixels.cpp atlas/skyline.cpp population/excerpt.cpp population/glance.cpp population/population.cpp
  instances/api.cpp instances/coats.cpp instances/morphs.cpp instances/wiring.cpp
  mesh/api.cpp mesh/baking.cpp mesh/charts.cpp mesh/flatten.cpp mesh/job.cpp mesh/paints.cpp mesh/search.cpp
  mesh/baking_plan.cpp mesh/contents.cpp mesh/roster.cpp mesh/shapes.cpp mesh/swatches.cpp
  tiles/api.cpp tiles/inlay.cpp tiles/joiner.cpp tiles/salience.cpp tiles/terrain.cpp tiles/tiling.cpp)
add_library(leaven::runtime ALIAS leaven_runtime)
leaven_game_target(leaven_runtime)
set_target_properties(leaven_runtime PROPERTIES EXPORT_NAME runtime)
target_include_directories(leaven_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(leaven_runtime PRIVATE leaven_vm)
if(LEAVEN_GNU_LIKE AND NOT LEAVEN_SMALL)
  target_compile_options(leaven_runtime PRIVATE $<$<CONFIG:Release>:-Os>)
  # These loops visit every pixel of an atlas, and are twice as quick when vectorised.
  set_source_files_properties(atlas/pixels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  # And these every texel of a mesh's maps, or every vertex of every member, or every pixel of a tile.
  set_source_files_properties(mesh/baking.cpp mesh/search.cpp instances/morphs.cpp tiles/inlay.cpp tiles/joiner.cpp
    tiles/salience.cpp tiles/terrain.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  set_source_files_properties(population/glance.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endif()
if(LEAVEN_GNU_LIKE)
  set_source_files_properties(population/glance.cpp PROPERTIES COMPILE_DEFINITIONS LEAVEN_SIMD=baseline)
  target_link_options(leaven_runtime INTERFACE $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)
endif()

if(LEAVEN_ZSTD)
  leaven_find_library(libzstd)
  target_link_libraries(leaven_runtime PRIVATE $<BUILD_INTERFACE:PkgConfig::libzstd> $<INSTALL_INTERFACE:zstd>)
  target_compile_definitions(leaven_runtime PRIVATE LEAVEN_WITH_ZSTD)
endif()

if(LEAVEN_POOL)
  find_package(Threads REQUIRED)
  target_sources(leaven_runtime PRIVATE background.cpp pool.cpp)
  target_link_libraries(leaven_runtime PRIVATE Threads::Threads)
endif()

if(LEAVEN_SHARED)
  add_library(leaven_shared SHARED $<TARGET_OBJECTS:leaven_runtime>)
  add_library(leaven::shared ALIAS leaven_shared)
  target_include_directories(leaven_shared PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(leaven_shared PRIVATE leaven_runtime)
  set_target_properties(leaven_shared PROPERTIES OUTPUT_NAME leaven EXPORT_NAME shared VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR} WINDOWS_EXPORT_ALL_SYMBOLS ON)
  leaven_link_as_c(leaven_shared)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32 AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(web)
endif()
