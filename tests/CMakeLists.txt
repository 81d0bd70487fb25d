add_subdirectory(compat)
add_subdirectory(platform)
if(LEAVEN_POOL AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(races)
endif()
if(NOT LEAVEN_TOOLS)
  return()
endif()

add_library(leaven_fuzz_targets STATIC fuzz/mesh_flaws.cpp fuzz/palettes.cpp fuzz/requests.cpp fuzz/syntax.cpp
  fuzz/targets.cpp)
leaven_tool_target(leaven_fuzz_targets)
target_link_libraries(leaven_fuzz_targets PUBLIC leaven_formatter leaven_readers leaven_serving leaven::runtime)
foreach(input IN ITEMS pack palette payload recipe serve syntax)
  if(LEAVEN_FUZZ)
    add_executable(fuzz-${input} fuzz/main.cpp)
    target_link_options(fuzz-${input} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${input} OBJECT fuzz/main.cpp)  # so that it is still compiled and linted
  endif()
  leaven_target(fuzz-${input})
  target_compile_definitions(fuzz-${input} PRIVATE LEAVEN_FUZZ_TARGET=try_${input})
  target_link_libraries(fuzz-${input} PRIVATE leaven_fuzz_targets)
endforeach()

find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)
leaven_find_library(tinygltf)
leaven_find_library(tinyobjloader)
file(GLOB test_files CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(leaven-tests ${test_files})
leaven_target(leaven-tests)
target_precompile_headers(leaven-tests PRIVATE support/support.hpp)
target_compile_options(leaven-tests PRIVATE -O0 -g0 -Wno-dangling-else)  # they spend their time in the library
target_compile_definitions(leaven-tests PRIVATE
  LEAVEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LEAVEN_BINARY_DIR="$<TARGET_FILE_DIR:leaven>")
target_link_libraries(leaven-tests PRIVATE leaven_editor_model leaven_fuzz_targets leaven_formatter leaven_readers GTest::gmock_main
  PNG::PNG PkgConfig::libdeflate PkgConfig::tinygltf PkgConfig::tinyobjloader nlohmann_json::nlohmann_json)
add_dependencies(leaven-tests leaven leaven-minimal)

include(GoogleTest)
gtest_discover_tests(leaven-tests DISCOVERY_MODE PRE_TEST)
add_test(NAME Compatibility.EachReleaseGivesItsHashes
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compat/run.sh $<TARGET_FILE:leaven> $<TARGET_FILE:leaven-compat>)
add_test(NAME Docs.TheFormatPageIsEnoughForASecondDecoder
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/decoder/check.py $<TARGET_FILE:leaven>)
add_test(NAME Platform.HashesAreTheExpectedOnes
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/platform/hashes.sh $<TARGET_FILE:leaven> $<TARGET_FILE:leaven-hashes>)
set_tests_properties(Platform.HashesAreTheExpectedOnes PROPERTIES COST 1000)  # the longest, so it starts first
