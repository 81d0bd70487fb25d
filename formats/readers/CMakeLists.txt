find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
leaven_find_library(libexif)

add_library(leaven_readers STATIC
  image_reader.cpp jpeg_reader.cpp mtl_reader.cpp obj_lines.cpp obj_reader.cpp orientation.cpp palette_reader.cpp
  plain_text.cpp png_reader.cpp signatures.cpp)
leaven_target(leaven_readers)
# JPEG is public because the tests encode their own inputs.
target_link_libraries(leaven_readers PUBLIC leaven_files JPEG::JPEG PRIVATE fmt::fmt PNG::PNG PkgConfig::libexif)
