oddsworth_stage(publish report draw)
