from annotation.projects.log_wording import describes

describes("Edited the guidelines", "tagging:edit-guidelines", "tagging:guidelines")
describes("Chose the first guidelines that count", "tagging:versions", "tagging:count-from")
describes("Imported a file", "tagging:import-answers")
describes("Added a practice post", "tagging:practice-posts")
describes("Removed a practice post", "tagging:remove-practice-post")
describes("Exported answers", "tagging:export-answers")
