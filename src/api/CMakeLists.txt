oddsworth_stage(api anydice rollers study report publish balance)
oddsworth_embed(oddsworth_api examples)
target_compile_definitions(oddsworth_api PRIVATE ODDSWORTH_VERSION="${PROJECT_VERSION}")
