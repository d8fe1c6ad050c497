"""What any program needs of its machine: files, caches, sockets and imports."""
