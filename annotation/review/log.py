from annotation.projects.log_wording import describes

describes("Left a post to others, to review it", "review:post")
describes("Ruled on a keyword", "review:rule")
describes("Reviewed a post", "review:settle", "review:finish")
describes("Excluded an annotator", "review:exclude")
describes("Undid a step of review", "review:undo")
