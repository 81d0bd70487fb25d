add_library(leaven_readers INTERFACE)
