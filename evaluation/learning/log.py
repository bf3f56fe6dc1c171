from annotation.projects.log_wording import describes

describes("Trained a model", "learning:list")
