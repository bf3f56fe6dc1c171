from evaluation.runs.commands import ScoringCommand


class Command(ScoringCommand):
    help = "Every method under two matches, YAKE's n-gram sweep and ablations, and significance."
    is_study = True
