add_library(leaven_common STATIC files.cpp numbers.cpp threads.cpp)
leaven_tool_target(leaven_common)
target_link_libraries(leaven_common PUBLIC leaven_files leaven::runtime PRIVATE fmt::fmt Threads::Threads)
