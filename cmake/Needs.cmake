# Finds the libraries that no build can do without, and names all that are missing at once.

find_path(ODDSWORTH_FMT_HEADERS fmt/format-inl.h)
# This header came with Boost 1.81.
find_path(ODDSWORTH_BOOST_HEADERS boost/unordered/unordered_flat_map.hpp)
find_path(ODDSWORTH_GMP_HEADERS gmp.h)
find_library(ODDSWORTH_GMP gmp)

set(missing "")
if(NOT ODDSWORTH_FMT_HEADERS)
  list(APPEND missing fmt)
endif()
if(NOT ODDSWORTH_BOOST_HEADERS)
  list(APPEND missing "Boost 1.81")
endif()
if(NOT ODDSWORTH_GMP_HEADERS OR NOT ODDSWORTH_GMP)
  list(APPEND missing GMP)
endif()
if(missing)
  list(JOIN missing ", " missing)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/needs.txt advice)
  message(FATAL_ERROR "Not found: ${missing}.\n${advice}")
endif()
