"""Where a project runs: on the local Firebase emulators, or in the cloud."""
