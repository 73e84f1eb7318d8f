"""Scoring with a trained model, the choice of reasons and their wording, without torch."""
