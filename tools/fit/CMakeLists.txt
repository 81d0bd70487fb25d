add_library(leaven_fit STATIC
  collage.cpp courses.cpp design.cpp donor.cpp figure.cpp fit.cpp layers.cpp material.cpp palette.cpp raster.cpp
  shapes.cpp silhouette.cpp spectrum.cpp statistics.cpp studio.cpp)
leaven_target(leaven_fit)
target_link_libraries(leaven_fit PUBLIC leaven_files PRIVATE leaven_common leaven_compiler leaven_formatter leaven::runtime)
