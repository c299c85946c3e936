"""Which files a run covers, and their bytes: from the disk, the index or a commit."""
