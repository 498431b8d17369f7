"""Worker processes that can be killed, so that a time-out or a crash costs one result only."""
