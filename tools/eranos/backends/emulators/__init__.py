"""Running a project on this computer, on the Firebase emulators."""
