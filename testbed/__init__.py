"""What the tests, the benchmarks and the scripts share: simulated tables, cameras, phones and brokers."""
