find_package(benchmark REQUIRED)
find_package(PNG REQUIRED)
leaven_find_library(cairo)
leaven_find_library(osmesa)
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)

# The peers that are built here get every optimisation that this machine offers.
add_library(leaven_bench_peers OBJECT boids_peer.cpp quilt_peer.cpp stb_peers.cpp)
target_include_directories(leaven_bench_peers PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(leaven_bench_peers SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_options(leaven_bench_peers PRIVATE -O3 -march=native -fno-math-errno)

add_executable(leaven-bench atlas.cpp crowds.cpp editing.cpp harness.cpp main.cpp materials.cpp mesa_peer.cpp meshes.cpp
  motion.cpp operators.cpp quilting.cpp $<TARGET_OBJECTS:leaven_bench_peers>)
leaven_target(leaven-bench)
target_compile_definitions(leaven-bench PRIVATE LEAVEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  LEAVEN_BINARY_DIR="$<TARGET_FILE_DIR:leaven-first>")
target_include_directories(leaven-bench SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(leaven-bench PRIVATE leaven_editor_model benchmark::benchmark PNG::PNG PkgConfig::cairo
  PkgConfig::osmesa ${OPENCV_IMGPROC} ${OPENCV_CORE})

add_executable(leaven-first first.c)
leaven_c_program(leaven-first)
add_dependencies(leaven-bench leaven-first)
