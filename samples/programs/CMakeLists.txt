add_executable(leaven-minimal minimal.c)
leaven_c_program(leaven-minimal)
if(NOT LEAVEN_SAMPLES)
  return()
endif()

add_executable(plate plate.c)
leaven_c_program(plate)
leaven_add_recipes(plate ../materials/plate.recipe)

find_package(PNG REQUIRED)
add_executable(launcher launcher.c)
leaven_target(launcher)
target_link_libraries(launcher PRIVATE PNG::PNG)
