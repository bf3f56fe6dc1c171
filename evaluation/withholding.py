from annotation.review.withholding import withheld_ids

__all__ = ["withheld_ids"]
