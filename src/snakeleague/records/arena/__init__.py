"""An arena folder: its `plan`, its `games`, their files, and their `replay`."""
