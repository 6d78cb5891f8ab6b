# weft::compiled: each family of kernels once for each instruction set, and the code that picks among the sets.

if(CMAKE_OSX_ARCHITECTURES MATCHES ";")
    message(FATAL_ERROR "weft: build WEFT_COMPILED for one architecture at a time, and join the libraries with lipo")
endif()

add_library(weft_compiled STATIC)
add_library(weft::compiled ALIAS weft_compiled)
target_link_libraries(weft_compiled PUBLIC weft)
target_compile_definitions(weft_compiled PUBLIC WEFT_COMPILED PRIVATE WEFT_INSIDE_LIBRARY)
set_target_properties(weft_compiled PROPERTIES
    OUTPUT_NAME weft EXPORT_NAME compiled ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)

# In every build type. Unoptimised, each file would emit its own copy of the standard library's small functions, and the
# linker might keep the AVX-512 one.
if(MSVC)
    target_compile_options(weft_compiled PRIVATE /bigobj) # its debug builds do not allow /O2, and it builds one set only
else()
    target_compile_options(weft_compiled PRIVATE -O2)
endif()

# The sets that a caller may ask for, as in kernel/compiled/library.hpp, and those that are built.
set(WEFT_WIDEST_ISA avx512 CACHE STRING "The widest x86-64 instruction set in weft::compiled: sse2, avx2 or avx512")
set(weft_sets baseline)
set(weft_built_sets baseline)
if(weft_is_x86)
    set(weft_sets baseline avx2 avx512 vbmi)
    set(weft_flags_baseline -march=x86-64)
    set(weft_flags_avx2 -march=x86-64-v3)
    set(weft_flags_avx512 -march=x86-64-v4)
    set(weft_flags_vbmi -march=x86-64-v4 -mavx512vbmi -mavx512ifma)

    string(TOLOWER "${WEFT_WIDEST_ISA}" weft_widest)
    string(REGEX REPLACE "[- ]" "" weft_widest "${weft_widest}")
    if(weft_widest STREQUAL avx512)
        set(weft_built_sets ${weft_sets})
    elseif(weft_widest STREQUAL avx2)
        set(weft_built_sets baseline avx2)
    elseif(NOT weft_widest STREQUAL sse2)
        message(FATAL_ERROR "weft: WEFT_WIDEST_ISA is \"${WEFT_WIDEST_ISA}\", but must be one of sse2, avx2, avx512")
    endif()
endif()

# Element types that can have an object to themselves. `void` is for the entry points that take no type.
set(weft_type_groups float double halves bytes shorts words complex)
set(weft_types_float float)
set(weft_types_double double)
set(weft_types_halves weft::float16 weft::bfloat16)
set(weft_types_bytes void bool std::int8_t std::uint8_t)
set(weft_types_shorts std::int16_t std::uint16_t)
set(weft_types_words std::int32_t std::uint32_t std::int64_t std::uint64_t)
set(weft_types_complex std::complex<float> std::complex<double>)

function(weft_add_library_source name code set)
    set(source ${PROJECT_BINARY_DIR}/compiled/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "${code}" @ONLY)
    target_sources(weft_compiled PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${weft_flags_${set}}")
endfunction()

# One part of a family, for each instruction set. `instances` are "ENTRY, TYPE". The widest object that is built also
# answers for the wider sets.
function(weft_add_part family part headers instances gains_from_vbmi)
    set(built ${weft_built_sets})
    if(NOT gains_from_vbmi)
        list(REMOVE_ITEM built vbmi)
    endif()
    list(GET built -1 widest)
    list(TRANSFORM headers REPLACE ".+" "#include <weft/kernel/${family}/\\0>\n")
    foreach(set IN LISTS built)
        set(served ${set})
        if(set STREQUAL widest)
            list(FIND weft_sets ${set} position)
            list(SUBLIST weft_sets ${position} -1 served)
        endif()

        # xsimd gets a namespace of its own for each set, as weft does by WEFT_ISA.
        string(JOIN "" code "#define xsimd weft_xsimd_${set}\n#include <weft/kernel/${family}/api.hpp>\n"
               "WEFT_BEGIN_KERNELS\n" ${headers} "WEFT_END_KERNELS\n\nnamespace weft::kernel\n{\n")
        foreach(instance IN LISTS instances)
            string(REGEX MATCH "^[^,]+" entry "${instance}")
            foreach(wider IN LISTS served)
                string(APPEND code "template ${entry}::signature* "
                       "compiled_entry<${instance}, kernel_set::${wider}>(std::size_t) noexcept;\n")
            endforeach()
        endforeach()
        weft_add_library_source(${family}_${part}_${set} "${code}}  // namespace weft::kernel\n" ${set})
    endforeach()
endfunction()

# weft_add_family(NAME [FRONT header...] [TYPED header...] [APART group...] [VBMI part...])
#
# The entry points are those in the family's api.hpp. The FRONT headers define the plain ones, and the TYPED headers
# those that take an element type; by default the front has both. Each part has its own objects: `front`, each group of
# types that is APART, and the `rest`. VBMI names the parts that gain from that set.
function(weft_add_family family)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FRONT;TYPED;APART;VBMI")
    set(api ${PROJECT_SOURCE_DIR}/include/weft/kernel/${family}/api.hpp)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${api})
    file(READ ${api} text)
    string(REGEX MATCHALL "\nWEFT_[A-Z_]*ENTRY[(][ \n]*[a-z0-9_]+" declarations "${text}")

    set(parts "")
    if(arg_FRONT)
        set(parts front)
    endif()
    foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "[a-z0-9_]+$" name "${declaration}")
        if(declaration MATCHES "WEFT_ENTRY")
            list(APPEND instances_front "${name}_entry, void")
            continue()
        endif()
        foreach(group IN LISTS weft_type_groups)
            if(NOT arg_TYPED)
                set(part front)
            elseif(group IN_LIST arg_APART)
                set(part ${group})
            else()
                set(part rest)
            endif()
            list(TRANSFORM weft_types_${group} PREPEND "${name}_entry, " OUTPUT_VARIABLE instances)
            list(APPEND instances_${part} ${instances})
            list(APPEND parts ${part})
        endforeach()
    endforeach()

    list(REMOVE_DUPLICATES parts)
    foreach(part IN LISTS parts)
        set(headers ${arg_TYPED})
        if(part STREQUAL front)
            set(headers ${arg_FRONT})
        endif()
        set(gains FALSE)
        if(part IN_LIST arg_VBMI)
            set(gains TRUE)
        endif()
        weft_add_part(${family} ${part} "${headers}" "${instances_${part}}" ${gains})
    endforeach()
endfunction()

weft_add_family(copy FRONT copy.hpp listed.hpp overlapping.hpp VBMI front)
weft_add_family(map FRONT map.hpp VBMI front)
weft_add_family(assemble FRONT assemble.hpp VBMI front)
weft_add_family(index FRONT index.hpp TYPED typed.hpp APART float words VBMI front)
weft_add_family(patch FRONT patch.hpp VBMI front)
weft_add_family(pool FRONT pool.hpp TYPED typed.hpp APART float halves bytes)
weft_add_family(reduce FRONT reduce.hpp TYPED typed.hpp APART float double halves bytes)
weft_add_family(resize TYPED resize.hpp APART float bytes VBMI float bytes)
weft_add_family(math TYPED math.hpp APART float)
weft_add_family(rank TYPED rank.hpp APART float)
weft_add_family(statistics TYPED statistics.hpp APART float)
weft_add_family(filter TYPED filter.hpp APART float bytes)
weft_add_family(sample TYPED sample.hpp APART float bytes)
weft_add_family(colour FRONT colour.hpp)
weft_add_family(scan FRONT cumsum.hpp nonzero.hpp)

list(GET weft_built_sets -1 weft_widest)
weft_add_library_source(choice "#include <weft/kernel/compiled/choice.hpp>

weft::kernel::kernel_set weft::kernel::chosen_set()
{
    static const kernel_set chosen = choose_set(kernel_set::${weft_widest});
    return chosen;
}

std::string_view weft::kernel::chosen_instruction_set() { return name_of(chosen_set()); }
" baseline)
