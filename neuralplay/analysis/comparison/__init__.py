"""Many runs of several variants, trained at once."""
