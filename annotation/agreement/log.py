from annotation.projects.log_wording import describes

describes("Wrote the table behind kappa", "agreement:table")
