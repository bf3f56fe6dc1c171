from evaluation.runs.commands import ScoringCommand


class Command(ScoringCommand):
    help = "Score methods (by default yake) against gold keywords: precision, recall, F1 and MAP."
