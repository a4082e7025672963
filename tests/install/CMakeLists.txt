if(ODDSWORTH_INSTALL AND NOT ODDSWORTH_SANITIZE)
  oddsworth_python_tests(install)
endif()
