# A game's build, which run.sh copies outside the checkout. It gets Leaven from a git URL if it is given one.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(LEAVEN_URL)
  include(FetchContent)
  FetchContent_Declare(leaven GIT_REPOSITORY ${LEAVEN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(leaven)
  add_executable(hashes ${leaven_SOURCE_DIR}/tests/platform/hashes.c)
  target_compile_definitions(hashes PRIVATE LEAVEN_ONLY_BEST)
  target_link_libraries(hashes PRIVATE leaven::runtime)
else()
  find_package(leaven REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE leaven::runtime)
leaven_add_recipes(game "art work/wall.recipe" NAME art)
leaven_add_recipes(game "art work/wall.recipe" NAME loose PACK)
