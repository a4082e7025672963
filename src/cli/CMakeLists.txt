file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# The Python module has all but `main`, for the command's `--cluster`.
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(oddsworth_cli STATIC EXCLUDE_FROM_ALL ${sources})
oddsworth_compile_together(oddsworth_cli ${sources})
target_link_libraries(oddsworth_cli PUBLIC oddsworth_question)

add_executable(oddsworth main.cpp)
target_link_libraries(oddsworth PRIVATE oddsworth_cli)
set_target_properties(oddsworth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Most questions take less time than loading the shared C and C++ libraries does.
if(ODDSWORTH_STATIC AND NOT ODDSWORTH_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static)
  set(CMAKE_REQUIRED_LIBRARIES gmp)
  check_cxx_source_compiles("#include <string>\nint main() { return std::stoi(\"0\"); }" ODDSWORTH_LINKS_STATICALLY)
  if(ODDSWORTH_LINKS_STATICALLY)
    target_link_options(oddsworth PRIVATE -static -Wl,--gc-sections)
  endif()
endif()
