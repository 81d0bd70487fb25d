add_library(leaven_vm STATIC
  $<TARGET_OBJECTS:leaven_format>
  call.cpp decoder.cpp draws.cpp error.cpp interpreter.cpp jobs.cpp machine.cpp memory.cpp program.cpp value.cpp
  kept.cpp variant.cpp verifier.cpp
  kernels/dispatch.cpp
  operators/animation.cpp operators/oklch.cpp operators/shelf.cpp
  parts/assembly.cpp parts/draw.cpp parts/outlines.cpp parts/polygon.cpp parts/tree.cpp
  operators/modifiers.cpp
  mesh/archive.cpp mesh/assembly.cpp mesh/batches.cpp mesh/displace.cpp mesh/materials.cpp mesh/mesh.cpp mesh/reshape.cpp
  mesh/shape.cpp mesh/sockets.cpp mesh/space.cpp mesh/surface.cpp mesh/triangles.cpp

  mesh/cube.cpp
  mesh/faces/chamfer.cpp mesh/faces/edges.cpp mesh/faces/extrude.cpp mesh/faces/parting.cpp mesh/faces/subdivide.cpp
  mesh/faces/unwrap.cpp mesh/faces/weld.cpp

  mesh/model.cpp mesh/solids/curve.cpp mesh/solids/grid.cpp mesh/solids/lathe.cpp mesh/solids/outlines.cpp
  mesh/solids/overlay.cpp mesh/solids/skin.cpp mesh/solids/slab.cpp mesh/solids/sweep.cpp

  mesh/breaking/bodies.cpp mesh/breaking/cell.cpp mesh/breaking/contacts.cpp mesh/breaking/fracture.cpp
  mesh/breaking/gap.cpp mesh/breaking/hull.cpp mesh/breaking/loops.cpp mesh/breaking/pieces.cpp mesh/breaking/tumble.cpp

  mesh/drawing/camera.cpp mesh/drawing/extents.cpp mesh/drawing/packing.cpp mesh/drawing/paint.cpp
  mesh/drawing/projection.cpp mesh/drawing/render.cpp mesh/drawing/stage.cpp mesh/drawing/sun.cpp mesh/drawing/survey.cpp

  crowd/arena.cpp crowd/behaviours.cpp crowd/blueprint.cpp crowd/collision.cpp crowd/courtesy.cpp crowd/demand.cpp crowd/drafting.cpp
  crowd/feeler.cpp crowd/grid.cpp crowd/groups.cpp crowd/motion.cpp crowd/placement.cpp crowd/simulation.cpp
  crowd/snapshot.cpp crowd/steering.cpp crowd/zone.cpp

  operators/quilting.cpp quilting/bond.cpp quilting/courses.cpp quilting/cuts.cpp quilting/guide.cpp quilting/matcher.cpp
  quilting/search.cpp quilting/transfer.cpp

  operators/bricks.cpp operators/color.cpp operators/descriptors.cpp operators/filters.cpp operators/font.cpp
  operators/growth.cpp operators/layouts.cpp operators/lighting.cpp operators/masks.cpp operators/maths.cpp
  operators/measure.cpp operators/paths.cpp operators/patterns.cpp operators/pictures.cpp operators/scatter.cpp
  operators/shapes.cpp operators/table.cpp
  raster/formula.cpp raster/graph.cpp raster/placement.cpp raster/plan.cpp raster/renderer.cpp raster/resample.cpp)
leaven_game_target(leaven_vm)
if(LEAVEN_GNU_LIKE AND NOT LEAVEN_SMALL)
  # This code runs once for each instruction, not for each pixel, so its size matters more than its speed.
  target_compile_options(leaven_vm PRIVATE $<$<CONFIG:Release>:-Os>)
  # These loop over edges and contacts, with arithmetic on vectors that must be inlined.
  set_source_files_properties(mesh/breaking/bodies.cpp mesh/breaking/cell.cpp mesh/breaking/contacts.cpp
    mesh/breaking/fracture.cpp mesh/breaking/gap.cpp mesh/breaking/hull.cpp mesh/faces/parting.cpp mesh/faces/subdivide.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  # A sprite is small enough that the interpreter's inner loop takes a third of its time.
  set_source_files_properties(call.cpp decoder.cpp interpreter.cpp value.cpp operators/maths.cpp raster/formula.cpp
    raster/graph.cpp raster/placement.cpp raster/plan.cpp memory.cpp operators/modifiers.cpp mesh/archive.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  # These loop over the parts and vertices of each variant or frame.
  set_source_files_properties(mesh/assembly.cpp mesh/displace.cpp mesh/materials.cpp mesh/mesh.cpp mesh/shape.cpp
    mesh/batches.cpp mesh/sockets.cpp mesh/space.cpp mesh/surface.cpp mesh/triangles.cpp mesh/drawing/camera.cpp
    mesh/drawing/extents.cpp mesh/drawing/projection.cpp mesh/drawing/stage.cpp mesh/drawing/sun.cpp
    mesh/drawing/survey.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  # These loop over a donor's pixels, or over the places of its patches.
  set_source_files_properties(quilting/bond.cpp quilting/courses.cpp quilting/cuts.cpp quilting/guide.cpp quilting/matcher.cpp
    quilting/transfer.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  # These run for each member of a crowd at each step.
  set_source_files_properties(crowd/blueprint.cpp crowd/collision.cpp crowd/courtesy.cpp crowd/feeler.cpp crowd/grid.cpp crowd/motion.cpp
    crowd/placement.cpp crowd/simulation.cpp crowd/steering.cpp crowd/zone.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()

# The kernels are compiled once for each instruction set.
set(wide_kernels kernels/blur.cpp kernels/cells.cpp kernels/gather.cpp kernels/noise.cpp kernels/pointwise.cpp
  kernels/transfer.cpp)
set(narrow_kernels kernels/dilate.cpp kernels/distance.cpp kernels/flocking.cpp kernels/growth.cpp kernels/matching.cpp
  kernels/path.cpp kernels/pieces.cpp kernels/quantize.cpp kernels/ranked_cells.cpp kernels/scatter.cpp
  kernels/solid_noise.cpp kernels/tiles.cpp kernels/triangles.cpp kernels/varyings.cpp kernels/vertices.cpp)
function(leaven_kernels name)
  add_library(leaven_kernels_${name} OBJECT ${wide_kernels})
  if(NOT name STREQUAL avx512)
    target_sources(leaven_kernels_${name} PRIVATE ${narrow_kernels})
  endif()
  leaven_game_target(leaven_kernels_${name})
  target_compile_options(leaven_kernels_${name} PRIVATE ${ARGN})
  # GCC interleaves independent chains of arithmetic only when asked to.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT LEAVEN_SMALL)
    target_compile_options(leaven_kernels_${name} PRIVATE -fschedule-insns -fsched-pressure)
  endif()
  target_sources(leaven_vm PRIVATE $<TARGET_OBJECTS:leaven_kernels_${name}>)
endfunction()

set(laneless_kernels kernels/patchwork.cpp kernels/picture.cpp kernels/regions.cpp)
if(LEAVEN_SMALL AND LEAVEN_GNU_LIKE)
  leaven_kernels(baseline -DLEAVEN_SIMD=baseline)
  target_sources(leaven_vm PRIVATE ${laneless_kernels})
  return()
endif()
leaven_kernels(one_lane $<$<AND:$<BOOL:${LEAVEN_GNU_LIKE}>,$<CONFIG:Release>>:-O2>)
target_sources(leaven_kernels_one_lane PRIVATE ${laneless_kernels})
if(NOT LEAVEN_GNU_LIKE)
  return()
endif()
leaven_kernels(baseline -DLEAVEN_SIMD=baseline)
target_compile_definitions(leaven_vm PRIVATE LEAVEN_WITH_BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  leaven_kernels(avx2 -DLEAVEN_SIMD=avx2 -DLEAVEN_EIGHT_LANES -mavx2)
  target_compile_definitions(leaven_vm PRIVATE LEAVEN_WITH_AVX2)
  if(NOT MINGW)  # its GCC cannot align the stack for them
    leaven_kernels(avx512 -DLEAVEN_SIMD=avx512 -DLEAVEN_SIXTEEN_LANES -mavx512f -mavx512dq -mavx512bw -mavx512vl)
    target_compile_definitions(leaven_vm PRIVATE LEAVEN_WITH_AVX512)
  endif()
endif()
