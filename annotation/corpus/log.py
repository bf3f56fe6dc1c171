from annotation.projects.log_wording import describes

describes("Uploaded a file", "corpus:import")
describes("Imported a file", "corpus:preview", "corpus:import-answers")
describes("Removed posts' texts", "corpus:remove")
