"""What a seat may see; tables, clocks and faults."""
