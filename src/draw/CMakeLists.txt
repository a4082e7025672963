oddsworth_stage(draw report)
