from annotation.projects.log_wording import describes

describes("Uploaded a file", "corpus:import")
describes("Imported a file", "corpus:preview", "corpus:import-answers")
describes("Removed posts' texts", "corpus:remove")
describes("Deleted posts", "corpus:delete")
describes("Took back an import", "corpus:undo-import")
describes("Collected posts", "corpus:collect")
describes("Hydrated posts", "corpus:hydrate")
