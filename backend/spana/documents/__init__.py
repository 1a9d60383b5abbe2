"""What is printed or exported: task sheets, reports, maps and tables."""
