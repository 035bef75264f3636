cmake_minimum_required(VERSION 3.18)
project(graphs LANGUAGES CXX)

# scikit-build-core tells CMake where Python's packages are.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(fastfill 0.2 CONFIG REQUIRED)

nanobind_add_module(graphs graphs.cpp)
target_link_libraries(graphs PRIVATE fastfill::api)
install(TARGETS graphs LIBRARY DESTINATION .)
