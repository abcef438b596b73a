"""Commands that measure corrlib and write the tables in data/."""
