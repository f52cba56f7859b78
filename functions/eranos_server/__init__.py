"""The server. A request passes through `api`, `services`, the rules and `storage`, in that order."""
