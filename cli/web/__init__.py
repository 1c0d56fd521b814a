"""The table in the browser: a server that sends each seat only what it sees, and the page that shows it."""
