oddsworth_stage(api anydice rollers study report balance)
oddsworth_embed(oddsworth_api examples)
target_compile_definitions(oddsworth_api PRIVATE ODDSWORTH_VERSION="${PROJECT_VERSION}")
