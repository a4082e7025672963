oddsworth_stage(typing syntax tables ir)
oddsworth_embed(oddsworth_typing library)
