"""Looking at one game: as a page, a picture or in a terminal, with analysis, or by playing it."""
