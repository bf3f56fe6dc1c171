from annotation.projects.log_wording import describes

describes("Made an invitation", "campaign:people", "campaign:invitations")
describes("Revoked an invitation", "campaign:revoke")
describes("Changed a member's role or group", "campaign:member", "users:add")
describes("Made a password reset link", "campaign:reset-link")
describes("Paused or resumed tagging", "campaign:pause")
describes("Changed the settings", "campaign:settings", "campaign:check-interval")
describes("Changed the groups", "campaign:assignment", "campaign:groups")
describes("Drew a sample", "campaign:sample")
describes("Added a check post", "campaign:checks")
describes("Removed a check post", "campaign:remove-check")
