cmake_minimum_required(VERSION 3.18)
project(frames LANGUAGES C)

find_package(fastfill CONFIG REQUIRED)

add_executable(frames frames.c)
target_link_libraries(frames PRIVATE fastfill::core)
