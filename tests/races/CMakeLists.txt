find_package(Threads REQUIRED)
add_executable(leaven-races races.cpp)
leaven_tool_target(leaven-races)
target_link_libraries(leaven-races PRIVATE leaven::runtime Threads::Threads)
