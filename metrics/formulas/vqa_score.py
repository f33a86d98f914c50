import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from worldatlas.metrics.case import Case
from worldatlas.metrics.definition import Features, Found, Frames, Metric, Pixels, Score, Terms
from worldatlas.metrics.explanation import Explanation, Finding, ScoredVideo
from worldatlas.metrics.features.base import Context, Feature, Frame
from worldatlas.metrics.maths import clip, mean
from worldatlas.metrics.networks.catalogue import Network, Weights

JUDGE = Network("judge", "worldatlas.metrics.networks.judge:judge", "Qwen/Qwen2.5-VL-7B-Instruct", whole_folder=True)
# A question ends with its line or its question mark, unless a quote follows that. A list in JSON is joined by commas.
_END_OF_QUESTION = re.compile(r"""[?？]+(?!["'”’)])[\s,;|，；、]*|[\r\n]+""")


def questions_of(case: Case) -> list[str]:
    """The case's own questions, or else one about its prompt. Each ends with a question mark."""
    own = [f"{text.strip()}?" for text in _END_OF_QUESTION.split(case.column("questions")) if text.strip()]
    prompt = " ".join(case.prompt.split())
    return list(dict.fromkeys(own)) or ([f'Does this video show "{prompt}"?'] if prompt else [])


@dataclass(frozen=True)
class Answers(Feature):
    """By question, the probability that the judge answers "Yes"."""

    weights: Weights
    questions: tuple[str, ...]
    most_side: int

    def update(self, frames: list[np.ndarray], frame: Frame) -> None:
        height, width = frame.rgb.shape[:2]
        factor = min(1, self.most_side / max(height, width))
        frames.append(frame.resampled((max(1, round(width * factor)), max(1, round(height * factor))), cubic=True))

    def compute(self, frames: list[np.ndarray], context: Context) -> dict[str, float]:
        pictures, answers = np.stack(frames), {}
        for question in self.questions:
            text = f"{question} Please answer yes or no."
            fields = [("frames", np.uint8, pictures.shape), ("question", f"U{len(text)}")]
            (answer,) = context.infer(self.weights, np.array([(pictures, text)], fields))
            answers[question] = float(answer)
        return answers


class VqaScore(Metric):
    id = "vqa_score"
    dimension = "control"
    reads = ("prompt", "questions")
    axes = {"yes": None}
    curve = "yes"
    preprocessing = "bicubic-images"
    min_gap = 0.2
    tolerance = 0.05  # large judges come in bfloat16, whose sums differ between devices
    formulas = (
        r"p_k = P\bigl(\text{Yes} \mid I_1, \dots, I_T,\ q_k\bigr)",
        r"\mathrm{score} = \frac{1}{K} \sum_{k=1}^{K} p_k",
    )

    frames: Frames = 8
    most_side: Pixels = 512
    weights: str = JUDGE.repository

    def applies(self, case: Case) -> bool:
        return bool(questions_of(case))

    def case_values(self, case: Case) -> list[Any]:
        return questions_of(case)

    def networks(self) -> tuple[Weights]:
        return (JUDGE.weights(self.weights),)

    def features(self, case: Case) -> Features:
        return {"answers": Answers(*self.networks(), tuple(questions_of(case)), self.most_side)}

    def terms(self, found: Found, case: Case) -> Terms:
        """Each question names a term, so that a row of evidence can be read alone."""
        answers = found["answers"]
        return {"yes": list(answers.values())} | {question: [answer] for question, answer in answers.items()}

    def reduce(self, terms: Terms) -> Score:
        if terms["yes"] != list(_by_question(terms).values()):
            raise ValueError("the probabilities are not those of the questions")
        raw = mean(terms["yes"])
        return Score(raw, clip(raw))

    def explain(self, video: ScoredVideo) -> Explanation:
        answers = _by_question(video.terms).items()
        return Explanation([Finding("answer", question=question, yes=100 * yes) for question, yes in answers])


def _by_question(terms: Terms) -> dict[str, float]:
    return {name: values[0] for name, values in terms.items() if name.endswith("?")}
