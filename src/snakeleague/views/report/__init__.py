"""The report on a run or a tournament: numbers gathered here, and drawn by `assets/report.js`."""
