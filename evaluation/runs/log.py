from annotation.projects.log_wording import describes

describes("Started a run", "runs:new", "runs:list", "runs:study")
