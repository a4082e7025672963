oddsworth_stage(question api)
