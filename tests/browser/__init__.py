"""The site, in Chromium, on the emulators."""
