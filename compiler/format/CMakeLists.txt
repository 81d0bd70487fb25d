add_library(leaven_formatter STATIC alignment.cpp formatter.cpp indentation.cpp layout.cpp words.cpp)
leaven_tool_target(leaven_formatter)
target_link_libraries(leaven_formatter PUBLIC leaven_compiler)
