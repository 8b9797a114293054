cmake_minimum_required(VERSION 3.13)
project(minimal C)

find_package(sightline 0.2 REQUIRED)

add_executable(minimal minimal.c)
target_link_libraries(minimal PRIVATE sightline::sightline)

add_executable(minimal_static minimal.c)
target_link_libraries(minimal_static PRIVATE sightline::sightline_static)
