from annotation.projects.log_wording import describes

describes("Began a query", "queries:list")
