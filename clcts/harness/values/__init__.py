"""Types, seeded data and models, in numpy. No OpenCL call is made here."""
