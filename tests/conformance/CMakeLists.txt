# Each group is compiled as one file, so that weft's kernels and the JSON parser are each compiled once.
set(moving assembly.cpp gathers.cpp scatters.cpp views.cpp windows.cpp)
set(computing reductions.cpp resizing.cpp scans.cpp)
set(modelling ordering.cpp statistics.cpp vision.cpp)
set(plumbing attributes.cpp call.cpp judge.cpp main.cpp placement.cpp planning.cpp tensor.cpp)
foreach(group moving computing modelling plumbing)
    set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()

weft_add_program(weft_conformance THIN ${moving} ${computing} ${modelling} ${plumbing})
target_link_libraries(weft_conformance PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(weft_conformance PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# The runner's own tests: it passes what is right, and fails each kind of wrong answer for the right reason.
add_test(NAME weft_conformance_passes_right_cases COMMAND weft_conformance ${CMAKE_CURRENT_LIST_DIR}/right.jsonl)

add_test(NAME weft_conformance_exits_with_failure COMMAND weft_conformance ${CMAKE_CURRENT_LIST_DIR}/wrong.jsonl)
set_tests_properties(weft_conformance_exits_with_failure PROPERTIES WILL_FAIL ON)

add_test(NAME weft_conformance_names_wrong_cases COMMAND weft_conformance ${CMAKE_CURRENT_LIST_DIR}/wrong.jsonl)
string(JOIN ".*" report
    "FAILED value: element 1 is 1 .hex 01., want 3"
    "FAILED shape: got int8.2., want int8.1, 2."
    "FAILED sign_of_zero: element 0"
    "FAILED past_tolerance: element 0"
    "FAILED finite_for_infinite: element 0"
    "FAILED integer_with_tolerance: element 0"
    "FAILED not_refused: accepted"
    "FAILED other_refusal: refused as axis_out_of_range"
    "FAILED operation: unknown operation"
    "FAILED element_type: unknown element type"
    "FAILED attribute: unknown attribute"
    "FAILED plan: compares is 2, want 3"
    "\n0 passed, 12 failed\n$")
set_tests_properties(weft_conformance_names_wrong_cases PROPERTIES PASS_REGULAR_EXPRESSION "${report}")

add_test(NAME weft_conformance_chooses_operations
         COMMAND weft_conformance --ops reverse,pool_plan ${CMAKE_CURRENT_LIST_DIR}/right.jsonl)
set_tests_properties(weft_conformance_chooses_operations PROPERTIES PASS_REGULAR_EXPRESSION "^3 passed, 0 failed\n$")
