"""Pairing files with cases: by an id or a prompt in the name, by the id's number, or by position.

The case and the seed are marked in each name. The marked names are merged into a pattern, which the matcher then tries.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from statistics import mode

from worldatlas.metrics.errors import shortened
from worldatlas.metrics.surface.model import Case
from worldatlas.site_builder.benchmark.listing import ListedFile, natural_order
from worldatlas.site_builder.benchmark.matching import DIMENSION, ID_NUMBER, INDEX, CaseLookup, Matcher, Slot, is_number
from worldatlas.site_builder.benchmark.patterns import escaped, parse_parts

# Marks, which no file's name holds. All but the last become fields of the pattern.
_CASE, _SEED, _SUITE, _DIMENSION, _ANY = "\0\1\2\3\4"
_FIELDS = str.maketrans({_SEED: "{seed}", _SUITE: "{suite}", _DIMENSION: "{dimension}"})
_MARK_OR_SLASH = re.compile(f"([{_CASE}-{_DIMENSION}/])")
_TOKEN = re.compile(r"[0-9]+|[^\W0-9_]+|.", re.DOTALL)
_NUMBER = re.compile(r"(?P<label>[^\W\d_]*)[-_=. ]*(?P<digits>[0-9]+)(?=(?P<unit>[A-Za-z]*))")
TIME = r"(?<!\d)20\d\d[-_]?[01]\d[-_]?[0-3]\d([-_T ]?\d\d[-_:.]?\d\d([-_:.]?\d\d)?)?(?!\d)"
_HASH = r"(?<![^\W_])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}(-[0-9a-f]{4,})*"
_TIME_OR_HASH = re.compile(f"{TIME}|{_HASH}")
# A number after the word seed, VBench's -0, and ComfyUI's counter.
_KNOWN_SEEDS = (r"(?i)(seed[-_= ]?)\d+", rf"({_CASE}-)\d+$", rf"({_CASE}_)\d{{5}}(?=_?$)")
# The words that may stand before a number that is taken, without a question, for a seed or a case.
_SEED_LABELS = {"", "s", "sd", "sample", "samples", "take", "try", "rep", "repeat", "n", "idx", "video"}
_CASE_LABEL = re.compile(r"|p|v|id|idx|out|gen|pred|(sample|video|output|result|prompt|case|clip|scene|episode)s?")
_PROCESS_LABELS = {"rank", "gpu", "shard", "worker"}
_VBENCH_DIMENSION = re.compile(
    r"(subject|background|overall)_consistency|(aesthetic|imaging)_quality|(appearance|temporal)_style|color|scene"
    r"|temporal_flickering|motion_smoothness|dynamic_degree|object_class|multiple_objects|human_action"
    r"|spatial_relationship|i2v_(subject|background)|camera_motion"
)

_Marked = dict[ListedFile, tuple[str, str]]
"""Each file's name with a mark in it, and the text that the mark replaces."""


@dataclass
class Pairing:
    template: str
    """A pattern without its folder and its suffix, and with a mark where `field` goes."""
    field: str
    slots: dict[ListedFile, Slot]
    has_leftovers: bool = False
    """Some files that are named like the paired ones fit no case."""
    has_doubtful_seed: bool = False
    is_uniform: bool = True
    """Apart from the case and the folders above it, the names differ in numbers only."""
    is_certain: bool = False

    @property
    def pattern(self) -> str:
        return self.template.replace(_CASE, f"{{{self.field}}}")

    @property
    def by_position(self) -> bool:
        return self.field in (INDEX, f"{INDEX}+1")

    @property
    def rows(self) -> set[int]:
        return {slot.row for slot in self.slots.values()}

    def first_and_last(self, lookup: CaseLookup) -> str:
        files, pairs = sorted(self.slots, key=lambda file: natural_order(file.name)), []
        for file in dict.fromkeys([files[0], files[-1]]):
            row, seed = self.slots[file]
            pairs.append(f"{file.name}{file.suffix} is {describe(lookup.cases[row], seed)}")
        return ", and so on until ".join(pairs)


def describe(case: Case, seed: int | None = None) -> str:
    prompt = f" ({shortened(case.prompt)})" if case.prompt else ""
    return f"{case.sample_id}{prompt}" if seed is None else f"{case.sample_id}{prompt}, seed {seed}"


def is_dimension(name: str, lookup: CaseLookup) -> bool:
    return bool(lookup.named(DIMENSION, name) if DIMENSION in lookup.columns else _VBENCH_DIMENSION.fullmatch(name))


def find_pairings(files: Sequence[ListedFile], matcher: Matcher, lines_are_ids: bool) -> list[Pairing]:
    """Every way in which the names fit the cases, likeliest first. A certain one comes alone."""
    found = _distinct(list(_by_name(files, matcher)))
    named = {file for pairing in found for file in pairing.slots}
    if len(named) * 2 < len(files) or any(pairing.has_leftovers and not pairing.is_certain for pairing in found):
        numbered = _by_number(files, matcher, lines_are_ids)
        found = _distinct(found + [pairing for pairing in numbered if not (found and pairing.has_leftovers)])
    for pairing in found:
        pairing.is_certain &= len(found) == 1
    return [pairing for pairing in found if len(pairing.slots) * 3 > len(found[0].slots)]


def _distinct(pairings: list[Pairing]) -> list[Pairing]:
    """Likeliest first, without any pairing whose pairs are all those of a likelier one."""
    kept: dict[frozenset[tuple[ListedFile, int]], Pairing] = {}
    for pairing in sorted(pairings, key=lambda one: (-len(one.slots), not one.is_certain, -len(one.rows))):
        pairs = frozenset((file, slot.row) for file, slot in pairing.slots.items())
        if not any(pairs <= others for others in kept):
            kept[pairs] = pairing
    return list(kept.values())


def _by_name(files: Sequence[ListedFile], matcher: Matcher) -> Iterator[Pairing]:
    """Pairings by an id, a prompt or another value of the case that stands in the file's name."""
    lookup, sample = matcher.lookup, files[:: len(files) // 50 + 1]
    for column in dict.fromkeys(["sample_id", "prompt", *lookup.unique_columns]):
        if column == ID_NUMBER or not any(_mark_case(file.name, column, lookup) for file in sample):
            continue
        marked = {file: found for file in files if (found := _mark_case(file.name, column, lookup))}
        for pairing in _pairings(marked, column, files, matcher):
            is_shifted = pairing.has_leftovers and len(pairing.rows) < len(lookup.cases)
            is_coincidence = len(pairing.rows) == 1 and len(lookup.cases) > 1 and len(pairing.slots) > 1
            pairing.is_certain = pairing.is_uniform and not (pairing.has_doubtful_seed or is_shifted or is_coincidence)
            yield pairing


def _by_number(files: Sequence[ListedFile], matcher: Matcher, lines_are_ids: bool) -> list[Pairing]:
    """Pairings of each number in the names with a column of numbers, the id's number or the case's position."""
    lookup = matcher.lookup
    ids = [case.sample_id for case in lookup.cases]
    fields = [column for column, values in lookup.unique_columns.items() if all(map(is_number, values))]
    if ID_NUMBER in fields and all(lookup.named("prompt", name) or lookup.with_prompt_prefix(name) for name in ids):
        fields.remove(ID_NUMBER)  # the ids were made from the prompts, whose numbers count cats and not cases
    fields += [INDEX, f"{INDEX}+1"]
    if ID_NUMBER in fields:
        fields.append(f"{ID_NUMBER}+1")
    # The 3 of p3 or of 003_cat identifies its case. That of cat_3, beside dog_1, may mean anything.
    are_serial = len(set(map(_without_numbers, ids))) == 1 or all(re.match(r"\d{3}", name) for name in ids)
    id_fields = ("sample_id", ID_NUMBER) if are_serial else ()
    trusted_fields = (INDEX,) if lines_are_ids else id_fields
    found, certain = [], []
    names = {file: _TIME_OR_HASH.sub(_ANY, file.name) for file in files}
    for marked, labels in _mark_numbers(names, _CASE, may_be_constant=min(len(files), len(ids)) == 1):
        for field in fields if "seed" not in labels else ():
            is_trusted = field in trusted_fields and all(map(_CASE_LABEL.fullmatch, labels))
            for pairing in _pairings(marked, field, files, matcher):
                has_other_text = pairing.by_position and not pairing.is_uniform  # such as prompts in another order
                is_doubtful = pairing.has_leftovers or pairing.has_doubtful_seed or has_other_text
                if is_trusted and len(pairing.rows) == len(ids) and not is_doubtful:
                    certain.append(pairing)
                found.append(pairing)
    fitting = [pairing for pairing in found if not pairing.has_leftovers]
    by_value = _distinct([pairing for pairing in fitting if not pairing.by_position])
    if certain and len({pairing.template for pairing in fitting}) == 1 and len(by_value) <= 1:
        return [replace(certain[0], is_certain=True)]
    return (fitting or _distinct(found)[:1]) + [pairing for pairing in found if pairing.field in id_fields]


@lru_cache(maxsize=2**16)  # models mostly share their files' names
def _mark_case(name: str, column: str, lookup: CaseLookup) -> tuple[str, str] | None:
    """Marks the longest run of words that is a value of the column. A short number alone is left to `_by_number`."""
    is_prompt = column == "prompt"
    words = [word.span() for word in _TOKEN.finditer(name) if word[0].isalnum() or not is_prompt]
    first, last = 0, 0
    for position, (start, _) in enumerate(words):
        for _, end in words[position:]:
            text = name[start:end]
            if is_prompt and not lookup.could_begin_a_prompt(text):
                break
            is_longer = len(text) > last - first and not re.fullmatch("[0-9]{1,5}", text)
            if is_longer and (lookup.named(column, text) or (is_prompt and lookup.with_prompt_prefix(text))):
                first, last = start, end
    before, after = name[:first], name[last:]
    if not last or re.match(r"[,.;:]? [^\W\d]", after) or re.search(r"[^\W\d] $", before):
        return None  # "a cat" within "a cat in the snow" is another prompt
    if is_prompt:  # its own quotes and full stop go with it
        before = re.sub(r"(?<=[^\W_][\W_])[^\w/]+$|^[^\w/]+$", "", before)
        after = re.sub(r"^(?:[^\w/]|_)+(?=[\W_][^\W_]|/|$)", "", after)
    return _TIME_OR_HASH.sub(_ANY, f"{before}{_CASE}{after}"), name[first:last]


def _mark_numbers(
    names: dict[ListedFile, str], mark: str, may_be_constant: bool = False
) -> Iterator[tuple[_Marked, set[str]]]:
    """Marks the first number of each name, then the second, and so on. Also gives the words before those numbers."""
    numbers, seen = {file: list(_NUMBER.finditer(name)) for file, name in names.items()}, []
    for position in (*range(8), -2, -1):
        marked, labels = {}, set()
        for file, name in names.items():
            for number in numbers[file][position:][:1]:
                marked[file] = name[: number.start("digits")] + mark + name[number.end() :], number["digits"]
                labels |= {number["label"].lower(), number["unit"] and "a unit"}  # as in 720p, which counts nothing
        varies = may_be_constant or len({digits for _, digits in marked.values()}) > 1
        if varies and len(marked) * 2 > len(names) and marked not in seen and not labels & _PROCESS_LABELS:
            seen.append(marked)
            yield marked, labels


def _mark_seeds(names: dict[ListedFile, str]) -> Iterator[tuple[list[str], bool]]:
    """Each way to mark the seed, and whether it is doubtful: a large number may be a training step."""
    known = next((seed for seed in _KNOWN_SEEDS if all(re.search(seed, name) for name in names.values())), None)
    yield [re.sub(known, rf"\g<1>{_SEED}", name, count=1) if known else name for name in names.values()], False
    for marked, labels in reversed(list(_mark_numbers(names, _SEED))):
        is_large = any(int(digits) >= 100 for _, digits in marked.values())
        yield [name for name, _ in marked.values()], is_large or not labels <= _SEED_LABELS


def _kinds_of_file(marked: _Marked, field: str, lookup: CaseLookup) -> list[dict[ListedFile, str]]:
    """The names in groups that differ in numbers only, such as cat_pred and dog_pred, and cat_depth and dog_depth."""
    kinds: dict[str, dict[ListedFile, str]] = defaultdict(dict)
    by_dimension = field == "prompt" and any(is_dimension(file.path.parent.name, lookup) for file in marked)
    suites = lookup.suites if len(lookup.suites) > 1 else ()
    for file, (name, _) in marked.items():
        *folders, last = (_SUITE if level in suites else level for level in name.split("/"))
        if by_dimension and folders and folders[-1] != _SUITE and _CASE in last:
            folders[-1] = _DIMENSION
        name = "/".join([*folders, last])
        kinds[_without_numbers(name)][file] = name
    groups = sorted(kinds.values(), key=len, reverse=True)
    cases = [{marked[file][1] for file in group} for group in groups]
    if set().union(*cases) in cases:
        return groups[:8]
    # No kind has every case, so this is one kind with free text in its names.
    return [{file: name for group in groups for file, name in group.items()}]


def _pairings(marked: _Marked, field: str, files: Sequence[ListedFile], matcher: Matcher) -> Iterator[Pairing]:
    """One for each kind of file, with the first choice of seed that gives no two files the same place."""
    for kind in _kinds_of_file(marked, field, matcher.lookup):
        for names, is_doubtful in _mark_seeds(kind):
            pairing = Pairing(_template(names), field, {}, has_doubtful_seed=is_doubtful)
            matches = matcher.match(parse_parts(pairing.pattern), files)
            if matches.ambiguous or len(set(matches.slots.values())) < len(matches.slots):
                continue
            paired = {_without_numbers(file.name) for file in matches.slots} if matches.unmatched else set()
            leftovers = any(file in kind or _without_numbers(file.name) in paired for file in matches.unmatched)
            endings = {_without_numbers(re.sub(f"^[^{_CASE}]*/", "", name)) for name in set(names)}
            if matches.slots:
                yield replace(pairing, slots=matches.slots, has_leftovers=leftovers, is_uniform=len(endings) == 1)
            break


def _without_numbers(name: str) -> str:
    return re.sub("[0-9]+", "0", name)


def _template(names: list[str]) -> str:
    """A pattern that the marked names fit, with a * wherever they differ."""
    depth = min(name.count("/") for name in names) + 1
    start = "**/" if any(name.count("/") >= depth for name in names) else ""
    # Splitting leaves text at the even places, and marks and slashes at the odd ones.
    pieces = [_MARK_OR_SLASH.split("/".join(name.split("/")[-depth:])) for name in names]
    usual_marks = mode(tuple(of_name[1::2]) for of_name in pieces)
    alike = [of_name for of_name in pieces if tuple(of_name[1::2]) == usual_marks]
    text = escaped("".join(_merged(set(texts)) for texts in zip(*alike, strict=True)))
    return start + re.sub(f"{_ANY}+", "*", text).translate(_FIELDS)


def _merged(texts: set[str]) -> str:
    """The words that all the texts begin and end with, around a wildcard."""
    tokens = [_TOKEN.findall(text) for text in texts]
    start = _common_start(tokens)
    end = _common_start([rest[len(start) :][::-1] for rest in tokens])
    return "".join([*start, _ANY, *reversed(end)] if len(texts) > 1 else start)


def _common_start(texts: list[list[str]]) -> list[str]:
    return [tokens[0] for tokens in takewhile(lambda tokens: len(set(tokens)) == 1, zip(*texts, strict=False))]
