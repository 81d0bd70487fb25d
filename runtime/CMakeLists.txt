add_library(leaven_runtime STATIC context.cpp crowd.cpp pack.cpp worker.cpp
  atlas/api.cpp atlas/atlas.cpp atlas/collector.cpp atlas/images.cpp atlas/layout.cpp atlas/packer.cpp
  atlas/pixels.cpp atlas/skyline.cpp population/excerpt.cpp population/glance.cpp population/population.cpp
  instances/api.cpp instances/coats.cpp instances/morphs.cpp instances/wiring.cpp
  mesh/api.cpp mesh/baking.cpp mesh/charts.cpp mesh/flatten.cpp mesh/job.cpp mesh/paints.cpp mesh/search.cpp
  mesh/contents.cpp mesh/roster.cpp mesh/shapes.cpp mesh/swatches.cpp
  tiles/api.cpp tiles/inlay.cpp tiles/joiner.cpp tiles/salience.cpp tiles/terrain.cpp tiles/tiling.cpp)
add_library(leaven::runtime ALIAS leaven_runtime)
leaven_game_target(leaven_runtime)
target_include_directories(leaven_runtime PUBLIC include)
target_link_libraries(leaven_runtime PRIVATE leaven_vm)
if(LEAVEN_GNU_LIKE)
  target_compile_options(leaven_runtime PRIVATE $<$<CONFIG:Release>:-Os>)
  # These loops visit every pixel of an atlas, and are twice as quick when vectorised.
  set_source_files_properties(atlas/pixels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  # And these every texel of a mesh's maps, or every vertex of every member, or every pixel of a tile.
  set_source_files_properties(mesh/baking.cpp mesh/search.cpp instances/morphs.cpp tiles/inlay.cpp tiles/joiner.cpp
    tiles/salience.cpp tiles/terrain.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  set_source_files_properties(population/glance.cpp PROPERTIES COMPILE_DEFINITIONS LEAVEN_SIMD=baseline
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  target_link_options(leaven_runtime INTERFACE $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)
endif()

if(LEAVEN_ZSTD)
  leaven_find_library(libzstd)
  target_link_libraries(leaven_runtime PRIVATE PkgConfig::libzstd)
  target_compile_definitions(leaven_runtime PRIVATE LEAVEN_WITH_ZSTD)
endif()

if(LEAVEN_POOL)
  find_package(Threads REQUIRED)
  target_sources(leaven_runtime PRIVATE pool.cpp)
  target_link_libraries(leaven_runtime PRIVATE Threads::Threads)
endif()
