from annotation.projects.log_wording import describes

describes("Fetched live posts", "explorer:fetch")
describes("Compared methods on a text", "explorer:compare", "explorer:compared")
