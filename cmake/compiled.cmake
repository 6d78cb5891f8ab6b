# weft::compiled: the kernels once for each instruction set, and the code that picks among them.

if(CMAKE_OSX_ARCHITECTURES MATCHES ";")
    message(FATAL_ERROR "weft: build WEFT_COMPILED for one architecture at a time, and join the libraries with lipo")
endif()

add_library(weft_compiled STATIC)
add_library(weft::compiled ALIAS weft_compiled)
target_link_libraries(weft_compiled PUBLIC weft)
target_compile_definitions(weft_compiled PUBLIC WEFT_COMPILED PRIVATE WEFT_INSIDE_LIBRARY)
set_target_properties(weft_compiled PROPERTIES
    OUTPUT_NAME weft EXPORT_NAME compiled ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)

# In every build type. Unoptimised, each file would emit its own copy of the standard library's small functions, and the
# linker might keep the AVX-512 one.
if(MSVC)
    target_compile_options(weft_compiled PRIVATE /bigobj) # its debug builds do not allow /O2, and it builds one set only
else()
    target_compile_options(weft_compiled PRIVATE -O2)
endif()

# weft_add_library_source(NAME CODE flags...)
function(weft_add_library_source name code)
    set(source ${PROJECT_BINARY_DIR}/compiled/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "${code}" @ONLY)
    target_sources(weft_compiled PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

# xsimd gets a namespace of its own in each file, as weft does by WEFT_ISA.
function(weft_add_kernels name body)
    weft_add_library_source(${name} "#define xsimd weft_xsimd_${name}
#include <weft/kernel/compiled/table.hpp>
namespace weft::kernel { void add_${name}_kernels(api& table) noexcept { ${body} } }
" ${ARGN})
endfunction()

set(weft_moving_kernels "add_moving_kernels(table);")
set(weft_all_kernels "${weft_moving_kernels} add_typed_kernels(table);")
set(weft_baseline "")
if(weft_is_x86)
    set(weft_baseline -march=x86-64)
    weft_add_kernels(avx512 "${weft_all_kernels}" -march=x86-64-v4)
    weft_add_kernels(avx2 "${weft_all_kernels}" -march=x86-64-v3)
    weft_add_kernels(vbmi "${weft_moving_kernels} add_picture_kernels<std::uint8_t, float>(table);"
                     -march=x86-64-v4 -mavx512vbmi -mavx512ifma)
endif()
weft_add_kernels(baseline "${weft_all_kernels}" ${weft_baseline})

weft_add_library_source(choice "#include <weft/kernel/compiled/choice.hpp>
const weft::kernel::api& weft::kernel::chosen_kernels() { return kernel_choice::made().table; }
std::string_view weft::kernel::chosen_instruction_set() { return kernel_choice::made().name; }
" ${weft_baseline})
