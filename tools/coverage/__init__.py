"""Records what each case touches and costs. See docs/coverage.md."""
