# What weft's headers owe to the code that includes them. The first two checks are made by building weft_headers.

set(include_dir ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers RELATIVE ${include_dir} CONFIGURE_DEPENDS ${include_dir}/*.hpp)

weft_add_program(weft_headers HEADER_ONLY UNOPTIMISED)
target_link_libraries(weft_headers PRIVATE nlohmann_json::nlohmann_json)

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
weft_optional_header(tbb TBB TBB::tbb)
if(TARGET TBB::tbb AND LINUX) # for the reason given in tests/interop
    target_link_options(weft_headers PRIVATE LINKER:--allow-shlib-undefined)
endif()

# Only a file with WEFT_COMPILED, or the library, can include these.
list(FILTER headers EXCLUDE REGEX "/compiled/(calling|choice|defining)")

# Every header compiles alone, and links with the other files that include it. That takes minutes, so it is optional.
foreach(header IN LISTS headers)
    if(WEFT_BUILD_MATRIX_TESTS)
        file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
        target_sources(weft_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
    endif()

    file(STRINGS ${include_dir}/${header} includes REGEX "^#include <")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${include_dir}/${header})
    list(APPEND foreign_includes ${includes})
endforeach()

# Each header that the manual offers in place of weft.hpp is enough for a program.
function(weft_add_single_header header call)
    if(WEFT_BUILD_MATRIX_TESTS)
        configure_file(single_header.cpp.in single_${header}.cpp @ONLY)
        weft_add_program(weft_single_${header} HEADER_ONLY UNOPTIMISED ${CMAKE_CURRENT_BINARY_DIR}/single_${header}.cpp)
        add_test(NAME weft_single_${header} COMMAND weft_single_${header})
    endif()
endfunction()
weft_add_single_header(adaptive_pool "adaptive_max_pool(x, {1})")
weft_add_single_header(broadcast "broadcast(x, {2, 1, 2})")
weft_add_single_header(compress "compress(x, xt::xarray<bool>{true, true}, 2)")
weft_add_single_header(concatenate "concatenate(std::vector{x, x}, 0)")
weft_add_single_header(cumsum "cumsum(x, 2)")
weft_add_single_header(depth "depth_to_space(weft::wrap(values, {1, 2, 1, 1}), 1)")
weft_add_single_header(dynamic_slice "dynamic_slice(x, {0, 0, 0}, {1, 1, 1})")
weft_add_single_header(elementwise "maximum(weft::silu(x), x)")
weft_add_single_header(filter "correlate(x, {1}, 2)")
weft_add_single_header(gather "take(x, xt::xarray<int>{1}, 2)")
weft_add_single_header(nms "nms(xt::xarray<float>{{0, 0, 1, 1}}, xt::xarray<float>{1}, {.iou_threshold = 0.5}) + 7")
weft_add_single_header(nonzero "nonzero(x) + 7")
weft_add_single_header(pad "pad(x, {.low = {0, 0, 0}, .high = {0, 0, 1}})")
weft_add_single_header(patches "im2col(x, {.block_shape = {1}})")
weft_add_single_header(permute "transpose(x)")
weft_add_single_header(pool "max_pool(x, {.kernel_shape = {2}})")
weft_add_single_header(reduce "amax(x)")
weft_add_single_header(repeat "repeat(x, 2, 2)")
weft_add_single_header(reshape "flatten(x)")
weft_add_single_header(resize "resize(x, {.sizes = {1, 1, 4}})")
weft_add_single_header(roi_align "roi_align(weft::wrap(values, {1, 1, 1, 2}), xt::xarray<float>{{0, 0, 1, 1}}, {0}, {{1, 1}})")
weft_add_single_header(roll "roll(x, 1, 2)")
weft_add_single_header(scatter "put(x, xt::xarray<int>{1, 0}, x, 2)")
weft_add_single_header(slice "select(x, 0, 0)")
weft_add_single_header(sort "sort(x, 2)")
weft_add_single_header(statistics "layer_norm(x, 1, 7)")
weft_add_single_header(top_k "top_k(x, 1, 2).values")
weft_add_single_header(unpool "max_unpool(x, xt::xarray<int>{{{0, 1}}}, {.kernel_shape = {1}})")
weft_add_single_header(warp "warp(x, xt::xarray<float>{{1, 0, 0}, {0, 1, 0}}, {.sizes = {1, 1}})")
set(grey "xt::xarray<std::uint8_t>(xt::xarray<int>::shape_type{1, 1}, 128)")
weft_add_single_header(yuv "yuv_to_rgb(${grey}, ${grey}, ${grey}) - 123")

# Every header compiles after windows.h's macros.
list(REMOVE_DUPLICATES foreign_includes)
list(FILTER foreign_includes EXCLUDE REGEX "<sys/")
list(JOIN foreign_includes "\n" foreign_includes)
list(TRANSFORM headers REPLACE ".+" "#include <\\0>")
list(JOIN headers "\n" weft_includes)
configure_file(windows_macros.cpp.in header_only.cpp @ONLY)
configure_file(windows_macros.cpp.in linked.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/linked.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_COMPILED)
target_sources(weft_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/header_only.cpp ${CMAKE_CURRENT_BINARY_DIR}/linked.cpp)

add_test(NAME weft_header_rules COMMAND ${CMAKE_COMMAND} -DROOT=${include_dir}/weft -P ${CMAKE_CURRENT_LIST_DIR}/rules.cmake)
add_test(NAME weft_header_rules_notice_breaches COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/rules_test.cmake)

# With WEFT_PORTABLE no extension is left, and without it the same check finds one. Unoptimised, g++ has intrinsics as macros.
if(NOT MSVC)
    target_sources(weft_headers PRIVATE microsoft_macros.cpp)

    set(preprocess ${CMAKE_CXX_COMPILER} -std=c++20 -O2 -E -x c++ ${include_dir}/weft/weft.hpp
                   "-I$<JOIN:$<TARGET_PROPERTY:weft_headers,INCLUDE_DIRECTORIES>,;-I>")
    function(weft_add_preprocessed name)
        add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${preprocess};${ARGN}" -DOUTPUT=${name}.ii
                                      -DCOMPILER=${CMAKE_CXX_COMPILER_ID}
                                      -P ${CMAKE_CURRENT_LIST_DIR}/preprocessed.cmake)
    endfunction()
    weft_add_preprocessed(weft_portable_has_no_extension -DWEFT_PORTABLE)
    weft_add_preprocessed(weft_portable_check_finds_extensions -UWEFT_PORTABLE)
    set_tests_properties(weft_portable_check_finds_extensions PROPERTIES PASS_REGULAR_EXPRESSION "has the extension")
endif()
