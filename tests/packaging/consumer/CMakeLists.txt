# A project that uses weft. .ci/packages builds a copy of it, outside the checkout, once for each way of getting weft.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(WEFT_FOLDER)
    add_subdirectory(${WEFT_FOLDER} weft)
elseif(WEFT_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(weft)
else()
    find_package(weft ${WANTED_VERSION} CONFIG REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE weft::weft)

if(TARGET weft::compiled)
    add_executable(compiled_consumer main.cpp)
    target_link_libraries(compiled_consumer PRIVATE weft::compiled)
endif()
