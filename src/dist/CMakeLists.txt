oddsworth_stage(dist base values)

target_link_libraries(oddsworth_dist PUBLIC ${ODDSWORTH_GMP})
target_include_directories(oddsworth_dist SYSTEM PUBLIC ${ODDSWORTH_GMP_HEADERS})

# GCC 12 warns wrongly about Boost's small_vector.
target_compile_options(oddsworth_dist PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
