"""Loading, summarising, fitting, comparing and reporting."""
