# A header-only library that uses weft in its own headers, and is installed as a package of its own.
cmake_minimum_required(VERSION 3.25)
project(thumbnail LANGUAGES CXX)

find_package(weft CONFIG REQUIRED)

add_library(thumbnail INTERFACE)
target_link_libraries(thumbnail INTERFACE weft::weft)

install(DIRECTORY include/thumbnail DESTINATION include)
install(TARGETS thumbnail EXPORT thumbnail INCLUDES DESTINATION include)
install(EXPORT thumbnail NAMESPACE thumbnail:: FILE thumbnailTargets.cmake DESTINATION share/cmake/thumbnail)
install(FILES thumbnailConfig.cmake DESTINATION share/cmake/thumbnail)
