from evaluation.extractors.parts_of_speech import tagger_name as tagger_name
