oddsworth_tests(library library)
oddsworth_python_tests(library)
