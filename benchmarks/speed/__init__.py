"""Benchmarks of paritybench itself. docs/performance.md has their figures."""
