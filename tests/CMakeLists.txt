find_package(GTest REQUIRED)

add_library(verifying OBJECT harness/verifying.cpp)
target_link_libraries(verifying PUBLIC oddsworth_core)

# oddsworth_tests(name room...) makes the program test_<name> from every source in this folder.
function(oddsworth_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  oddsworth_compile_together(test_${name} ${sources})
  list(TRANSFORM ARGN PREPEND oddsworth_)
  target_link_libraries(test_${name} PRIVATE ${ARGN} GTest::gtest_main)
  # The API's suite links the library as its users do, which has its own copy of the IR.
  if(NOT name STREQUAL api)
    target_link_libraries(test_${name} PRIVATE verifying)
  endif()
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE ODDSWORTH_ROOT="${PROJECT_SOURCE_DIR}")
  # Test code spends its time compiling, not running.
  target_compile_options(test_${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  set_property(GLOBAL APPEND PROPERTY ODDSWORTH_TEST_PROGRAMS test_${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/libfuzzer/")
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

if(ODDSWORTH_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  get_property(rooms GLOBAL PROPERTY ODDSWORTH_ROOMS)
  oddsworth_share_headers(${rooms})

  get_property(programs GLOBAL PROPERTY ODDSWORTH_TEST_PROGRAMS)
  # Each must wait for the one that reads the headers, so that is the one that needs the fewest rooms.
  list(REMOVE_ITEM programs test_support)
  oddsworth_share_headers(test_support ${programs})
  target_precompile_headers(test_support PRIVATE <filesystem> <fstream> <gtest/gtest.h>)
endif()
