"""The two ways to choose labels. A classifier's labels compete to be the main one, and a tagger's are independent."""

from dataclasses import dataclass

import numpy as np

from urdutc.features.arrays import Floats
from urdutc.model.decisions import Choice, Decider, Decisions, further_labels
from urdutc.model.parameters import Parameters, Tagging
from urdutc.model.prediction import LOW_CONFIDENCE
from urdutc.model.predictor import Scores


def decider_of(parameters: Parameters) -> Decider:
    return Independent(parameters, parameters.tagging) if parameters.tagging else Competing(parameters)


@dataclass(frozen=True)
class Competing:
    """Every text gets one main label, and the probabilities add up to 1."""

    parameters: Parameters

    def decide(self, scores: Scores, choice: Choice) -> Decisions:
        parameters, chosen, texts = self.parameters, choice.places, np.arange(len(scores.margins))
        calibration, promise = parameters.calibration, parameters.promise
        # `take` stores the result row by row, so a row's sum is exactly the same in any batch.
        margins = scores.margins.take(chosen, axis=1)
        probabilities = calibration.probabilities(margins, scores.known_terms)
        best = margins.argmax(axis=1)
        doubtful = np.flatnonzero(probabilities[texts, best] < choice.min_confidence).tolist()
        reasons = dict.fromkeys(doubtful, LOW_CONFIDENCE) | scores.declined
        probabilities[list(scores.declined)] = 0

        # Further labels and review use all the model's labels, so that choosing among fewer labels doesn't make any
        # seem surer.
        further, review = {}, None
        if parameters.further:
            excess = parameters.further.excess(calibration.logits(scores.margins, scores.known_terms))
            least: Floats | float = 0
            if promise and choice.precision:
                least = promise.least_further(choice.precision, len(parameters.labels))
            applies = (excess >= least)[:, chosen]
            applies[list(reasons)] = False
            further = further_labels(applies, best, margins)
        if promise and choice.precision:
            main = np.take(chosen, best)
            confidence = calibration.probabilities(scores.margins, scores.known_terms)[texts, main]
            review = confidence < promise.least_confidences(choice.precision, len(parameters.labels))[main]
            review[list(reasons)] = True
        names = [parameters.labels[place] for place in chosen]
        return Decisions(names, probabilities, best, reasons, further, review=review)

    def contest(self, decisions: Decisions, margins: Floats, choice: Choice) -> tuple[int, int | None] | None:
        if decisions.reasons or len(choice.places) < 2:
            return None
        best, rival = np.take(choice.places, np.argsort(-margins[choice.places], kind="stable")[:2]).tolist()
        return best, rival


@dataclass(frozen=True)
class Independent:
    """A text gets every label whose own probability is high enough. A text that gets none is not declined."""

    parameters: Parameters
    tagging: Tagging

    def decide(self, scores: Scores, choice: Choice) -> Decisions:
        parameters, chosen, declined = self.parameters, choice.places, list(scores.declined)
        probabilities = self.tagging.probabilities(scores.margins, scores.known_terms, parameters.calibration)
        if len(chosen) < len(parameters.labels):
            probabilities = probabilities.take(chosen, axis=1)
        probabilities[declined] = 0
        applies = probabilities >= max(self.tagging.threshold, choice.min_confidence)
        best, review = probabilities.argmax(axis=1), None
        if parameters.promise and choice.precision:
            least = parameters.promise.least_confidences(choice.precision, len(parameters.labels))
            is_unsure = applies & (probabilities < least[chosen])
            applies &= ~is_unsure
            review = np.count_nonzero(is_unsure, axis=1) > 0
            review[declined] = True
            if parameters.promise.unmeasured:  # an unmeasured label is never given, even if it is the most likely one
                best_given = np.where(applies, probabilities, 0.0).argmax(axis=1)
                best = np.where(applies.any(axis=1), best_given, best)
        is_untagged = ~applies[np.arange(len(best)), best]
        is_untagged[declined] = False
        further, untagged = further_labels(applies, best, probabilities), np.flatnonzero(is_untagged).tolist()
        names = [parameters.labels[place] for place in chosen]
        return Decisions(names, probabilities, best, dict(scores.declined), further, untagged, review)

    def contest(self, decisions: Decisions, margins: Floats, choice: Choice) -> tuple[int, int | None] | None:
        """Return the most likely label, even if it isn't given. Its words then show what was missing."""
        return None if decisions.reasons else (choice.places[decisions.best[0]], None)
