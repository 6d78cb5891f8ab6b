# Gathers the ```cpp blocks of the README and docs/ into one program, in which errors point at the Markdown's lines.
#
# A block without an #include is a list of statements: it is run, and may use what prelude.hpp declares. A block with
# one stands for a whole file, and is run if it has `int main()`.

weft_add_program(weft_docs UNOPTIMISED ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
add_test(NAME weft_docs COMMAND weft_docs)

find_package(dlpack CONFIG QUIET)
find_package(mdspan CONFIG QUIET)
find_package(OpenMP QUIET COMPONENTS CXX)

# By flag, not by path, for the reason given in tests/interop.
if(OpenMP_FOUND)
    set_target_properties(OpenMP::OpenMP_CXX PROPERTIES INTERFACE_LINK_LIBRARIES "${OpenMP_CXX_FLAGS}")
endif()

set(library_for_dlpack dlpack::dlpack)
set(library_for_json nlohmann_json::nlohmann_json)
set(library_for_mdspan std::mdspan)
set(library_for_openmp OpenMP::OpenMP_CXX)

# Adds the block at `line` of `page` to `includes`, `definitions` and `calls`.
function(weft_add_block page line code)
    if(code MATCHES "<weft/interop/([a-z]+)\\.hpp>")
        set(library ${library_for_${CMAKE_MATCH_1}})
        if(NOT library)
            message(FATAL_ERROR "${page}:${line} needs a library_for_${CMAKE_MATCH_1}")
        elseif(NOT TARGET ${library})
            message(STATUS "weft: the example at ${page}:${line} is left out, as ${library} was not found")
            return()
        endif()
        target_link_libraries(weft_docs PRIVATE ${library})
    endif()

    set(place "#line ${line} \"${PROJECT_SOURCE_DIR}/${page}\"")
    string(MAKE_C_IDENTIFIER ${page}_${line} name)
    string(REGEX MATCHALL "#include <[^>]+>" headers "${code}")
    if(headers)
        list(APPEND includes ${headers})
        string(REGEX REPLACE "#include <[^>]+>" "" code "${code}")
        string(REPLACE "int main()" "void run()" code "${code}")
        set(code "${place}\n${code}")
    else()
        set(code "using docs::check, docs::floats, docs::ints;\nvoid run()\n{\n${place}\n${code}}\n")
    endif()
    string(APPEND definitions "namespace ${name}\n{\n${code}}\n\n")
    if(code MATCHES "void run\\(\\)")
        string(APPEND calls "    ${name}::run();\n")
    endif()
    return(PROPAGATE includes definitions calls)
endfunction()

# The text is never split into a list, since C++ is full of semicolons and brackets.
function(weft_add_page page)
    file(READ ${PROJECT_SOURCE_DIR}/${page} rest)
    set(line 1)
    while(rest MATCHES "```cpp\n")
        string(FIND "${rest}" "```cpp\n" start)
        math(EXPR start "${start} + 7")
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(SUBSTRING "${rest}" ${start} -1 rest)
        string(REGEX REPLACE "[^\n]" "" newlines "${before}")
        string(LENGTH "${newlines}" count)
        math(EXPR line "${line} + ${count}")

        string(FIND "${rest}" "```" end)
        string(SUBSTRING "${rest}" 0 ${end} code)
        weft_add_block(${page} ${line} "${code}")
    endwhile()
    return(PROPAGATE includes definitions calls)
endfunction()

set(includes "#include <docs/prelude.hpp>")
set(definitions "")
set(calls "")
file(GLOB_RECURSE pages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page README.md ${pages})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
    weft_add_page(${page})
endforeach()
if(NOT calls)
    message(FATAL_ERROR "No example was found in the README or docs/.")
endif()

list(REMOVE_DUPLICATES includes)
list(JOIN includes "\n" includes)
configure_file(examples.cpp.in examples.cpp @ONLY)
