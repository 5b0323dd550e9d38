"""From files to tidy tables: the steps that every task goes through."""
