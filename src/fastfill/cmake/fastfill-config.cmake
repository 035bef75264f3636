# find_package(fastfill) gives two targets.
#
#   fastfill::api   The headers for a Python extension, which reaches fastfill at run time.
#   fastfill::core  The core's sources, which are compiled into whatever links it. It needs C.
get_filename_component(_fastfill_package "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

if(NOT TARGET fastfill::api)
  add_library(fastfill::api INTERFACE IMPORTED)
  target_include_directories(fastfill::api INTERFACE "${_fastfill_package}/include")
endif()

if(CMAKE_C_COMPILER_LOADED AND NOT TARGET fastfill::core)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
  file(GLOB_RECURSE _fastfill_sources "${_fastfill_package}/csrc/*.c")
  add_library(fastfill::core INTERFACE IMPORTED)
  target_sources(fastfill::core INTERFACE ${_fastfill_sources})
  target_include_directories(fastfill::core INTERFACE "${_fastfill_package}/include")
  target_compile_features(fastfill::core INTERFACE c_std_11)
  target_compile_options(fastfill::core INTERFACE
    "$<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>")
  target_link_libraries(fastfill::core INTERFACE Threads::Threads)
endif()
