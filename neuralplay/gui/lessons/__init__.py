"""Taking a learner through a lesson."""
