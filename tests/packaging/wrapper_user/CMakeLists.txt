# A project that gets weft only through another library's package, and includes it from two files.
cmake_minimum_required(VERSION 3.25)
project(wrapper_user LANGUAGES CXX)

find_package(thumbnail CONFIG REQUIRED)

add_executable(wrapper_user main.cpp quarter.cpp)
target_link_libraries(wrapper_user PRIVATE thumbnail::thumbnail)
