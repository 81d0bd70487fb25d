find_package(SDL2 REQUIRED)
set(recipes biomes.recipe props.recipe swarms.recipe ../creatures/bug.recipe ../crowds/people.recipe
  ../sprites/guns.recipe)

add_executable(dungeon art.c hud.c level.c lighting.c main.c pilot.c play.c scene.c screen.c snapshot.c)
leaven_c_program(dungeon)
leaven_add_recipes(dungeon ${recipes} NAME pack)
target_link_libraries(dungeon PRIVATE SDL2::SDL2)

find_package(PNG REQUIRED)
add_executable(dungeon-costs art.c ${PROJECT_SOURCE_DIR}/bench/dungeon_costs.c)
leaven_c_program(dungeon-costs)
leaven_add_recipes(dungeon-costs ${recipes} NAME pack)
target_link_libraries(dungeon-costs PRIVATE PNG::PNG)
