oddsworth_stage(cluster question)
# Only the Python module links it.
set_target_properties(oddsworth_cluster PROPERTIES EXCLUDE_FROM_ALL ON)
