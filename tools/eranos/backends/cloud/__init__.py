"""The deployed project: deploying it, and checking its set-up."""
