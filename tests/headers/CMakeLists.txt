# What weft's headers owe to the code that includes them. The first two checks are made by building weft_headers.

set(include_dir ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers RELATIVE ${include_dir} CONFIGURE_DEPENDS ${include_dir}/*.hpp)

weft_add_program(weft_headers HEADER_ONLY)
target_link_libraries(weft_headers PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(weft_headers PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

macro(weft_optional_header name package library)
    find_package(${package} QUIET)
    if(TARGET ${library})
        target_link_libraries(weft_headers PRIVATE ${library})
    else()
        list(REMOVE_ITEM headers weft/interop/${name}.hpp)
        message(STATUS "weft: interop/${name}.hpp is not compiled, as ${package} was not found")
    endif()
endmacro()
weft_optional_header(dlpack dlpack dlpack::dlpack)
weft_optional_header(openmp OpenMP OpenMP::OpenMP_CXX)
if(TARGET OpenMP::OpenMP_CXX) # by flag, not by path, for the reason given in tests/interop
    set_target_properties(OpenMP::OpenMP_CXX PROPERTIES INTERFACE_LINK_LIBRARIES "${OpenMP_CXX_FLAGS}")
endif()
weft_optional_header(tbb TBB TBB::tbb)

# Every header compiles alone, and links with the other files that include it. That takes minutes, so it is optional.
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    if(WEFT_BUILD_MATRIX_TESTS OR header STREQUAL weft/weft.hpp)
        target_sources(weft_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
    endif()

    file(STRINGS ${include_dir}/${header} includes REGEX "^#include <")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${include_dir}/${header})
    list(APPEND foreign_includes ${includes})
    list(APPEND weft_includes "#include <${header}>")
endforeach()

# Every header compiles after windows.h's macros.
list(REMOVE_DUPLICATES foreign_includes)
list(JOIN foreign_includes "\n" foreign_includes)
list(JOIN weft_includes "\n" weft_includes)
configure_file(windows_macros.cpp.in windows_macros.cpp @ONLY)
target_sources(weft_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/windows_macros.cpp)

add_test(NAME weft_header_rules COMMAND ${CMAKE_COMMAND} -DROOT=${include_dir}/weft -P ${CMAKE_CURRENT_LIST_DIR}/rules.cmake)
add_test(NAME weft_header_rules_notice_breaches COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/rules_test.cmake)
