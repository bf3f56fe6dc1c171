from annotation.projects.log_wording import describes

describes("Created a release", "releases:new", "releases:list")
