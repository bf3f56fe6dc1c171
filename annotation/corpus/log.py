from annotation.projects.log_wording import describes

describes("Uploaded a file", "corpus:import")
describes("Imported a file", "corpus:preview", "corpus:import-answers")
describes("Removed posts' texts", "corpus:remove")
describes("Exported posts", "corpus:export")
describes("Downloaded an export", "corpus:exported-file")
describes("Downloaded the rejected rows of an import", "corpus:rejected")
describes("Downloaded the list of missing posts", "corpus:missing")
describes("Deleted posts", "corpus:delete")
describes("Took back an import", "corpus:undo-import")
describes("Collected posts", "corpus:collect")
describes("Hydrated posts", "corpus:hydrate")
