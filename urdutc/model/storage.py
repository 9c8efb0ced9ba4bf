"""The model file: a zip of JSON and plain arrays. docs/model-file.md describes it."""

import io
import json
import os
import zipfile
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from urdutc.atomic import replacing
from urdutc.errors import Message, ModelFileError, SettingError
from urdutc.features.terms import Terms
from urdutc.model.card import render_card
from urdutc.model.checks import check_parameters
from urdutc.model.parameters import Calibration, FurtherLabels, Parameters, Tagging
from urdutc.model.promise import Promise, Thresholds
from urdutc.text.preprocessor import analyzer_of, restore_preprocessor

FORMAT = 3  # the newest format that this release reads. A model is written in the oldest format that can hold it
_MANIFEST = "urdutc.json"
# A file may unpack to _FREE_CONTENT bytes, or to _MOST_EXPANSION times its size if that is more. The limit is high
# because a tagger's weights are mostly zeros, and compress well.
_FREE_CONTENT, _MOST_EXPANSION = 64 << 20, 50
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_NONSENSE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, SyntaxError)


def check_storable(own_stemmer: str | None) -> None:
    if own_stemmer:
        fact = f"The model can't be saved: it needs your stemmer, {own_stemmer}, and a model file holds no code."
        raise SettingError(Message(fact, "Use it in Python or in a benchmark, or train with the built-in {stem}."))


def to_bytes(parameters: Parameters, card: dict[str, Any]) -> bytes:
    """Return the contents of the model file. The same model always gives the same bytes.

    Only a tagger's arrays are compressed, because compression makes loading slower.
    """
    check_storable(analyzer_of(parameters.preprocessor).own_stemmer)
    terms = parameters.terms
    manifest: dict[str, Any] = {
        "format": 1,
        "labels": parameters.labels,
        "weighting": parameters.weighting,
        "calibration": asdict(parameters.calibration),
    }
    if parameters.further:
        manifest |= {"format": 2, "further": asdict(parameters.further)}
    if parameters.tagging:
        manifest |= {"format": 3, "tagging": asdict(parameters.tagging)}
    if analyzer_of(parameters.preprocessor).state["settings"]["tokenizer"] == "social":
        manifest["format"] = 3
    if parameters.promise:  # This needs no new format, because an older release that ignores it gives the same answers.
        manifest["promise"] = asdict(parameters.promise)
    documents = {
        _MANIFEST: manifest,
        "card.json": card,
        "preprocessing.json": parameters.preprocessor.__getstate__(),
        "language.json": parameters.language_rules,
        "words.json": terms.words,
    }
    arrays = {name: getattr(terms, name).astype("<i8") for name in ("singles", "pairs", "subwords")}
    arrays |= {name: _narrowest(getattr(parameters, name)) for name in ("scale", "bias")}
    arrays["weights"] = (
        _in_steps(parameters.weights, parameters.tagging) if parameters.tagging else _narrowest(parameters.weights)
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, document in documents.items():
            data = json.dumps(document, ensure_ascii=False).encode(errors="replace")
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            info = zipfile.ZipInfo(f"{name}.npy")
            info.compress_type = zipfile.ZIP_DEFLATED if parameters.tagging else zipfile.ZIP_STORED
            with archive.open(info, "w") as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def _narrowest(values: NDArray[np.float32]) -> NDArray[Any]:
    """Convert to half precision if that loses nothing, and otherwise to single precision."""
    with np.errstate(over="ignore"):
        return values.astype("<f2" if np.array_equal(values.astype(np.float16), values) else "<f4", "C")


def _in_steps(weights: NDArray[np.float32], tagging: Tagging) -> NDArray[Any]:
    """Return the weights as multiples of the weight step, in the smallest integer type that holds them.

    Most are 0. The weights of one term are stored together, as scoring needs them.
    """
    steps = np.rint(weights / tagging.weight_step)
    return steps.astype(np.min_scalar_type(-1 - int(np.abs(steps).max(initial=0))).newbyteorder("<"), "F")


def write_model(parameters: Parameters, card: dict[str, Any], path: str | os.PathLike[str]) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(to_bytes(parameters, card))


def read_model(path: str | os.PathLike[str]) -> tuple[Parameters, dict[str, Any]]:
    try:
        with open(path, "rb") as file:
            head = file.peek(4)[:4]
            data = file.read() if head.startswith(b"PK") else head
    except OSError as error:
        raise ModelFileError(f"{path}: can't open the model ({error.strerror}). Check the path.") from error
    return from_bytes(data, os.fspath(path))


def from_bytes(data: bytes, name: str) -> tuple[Parameters, dict[str, Any]]:
    foreign = ModelFileError(f"{name}: not a urdutc model. Give a file that `urdutc train` wrote.")
    if not (data.startswith(b"PK") or b"PK".startswith(data)):
        raise foreign
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if _MANIFEST not in archive.namelist():
            raise foreign
        if sum(member.file_size for member in archive.infolist()) > max(_FREE_CONTENT, _MOST_EXPANSION * len(data)):
            raise ValueError(f"it unpacks to over {_MOST_EXPANSION} times its size")
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] > FORMAT:
            raise ModelFileError(
                f"{name}: the model is too new: it has format {manifest['format']}, and this urdutc reads "
                f"formats up to {FORMAT}. Upgrade urdutc."
            )
        card = dict(json.loads(archive.read("card.json")))
        render_card(card)  # this raises an error if the card lacks a required field
        return _parameters(archive, manifest), card
    except ModelFileError:
        raise
    except _DAMAGE as error:
        raise ModelFileError(f"{name}: the model file is truncated or damaged. Copy it again, or retrain.") from error
    except _NONSENSE as error:
        raise ModelFileError(f"{name}: the model's contents are not valid ({error}). Retrain it.") from error


def _parameters(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Parameters:
    def document(name: str) -> Any:
        return json.loads(archive.read(f"{name}.json"))

    def array(name: str, dtype: type, *shape: int) -> NDArray[Any]:
        stored = _read_array(archive.read(f"{name}.npy"))
        # Fortran order keeps the weights of one term together, and scoring reads them together.
        values: NDArray[Any] = stored.astype(dtype, "F", "same_kind", copy=False)
        if values.shape != (shape or (values.size,)) or not np.isfinite(values).all():
            raise ValueError(f"{name}.npy has the wrong shape or values")
        return values

    terms = Terms(document("words"), *(array(name, np.int64) for name in ("singles", "pairs", "subwords")))
    labels = list(map(str, manifest["labels"]))
    tagging = _tagging(manifest["tagging"], len(labels)) if "tagging" in manifest else None
    weights = array("weights", np.float32, len(labels), len(terms))
    if tagging:
        weights = np.multiply(weights, tagging.weight_step, out=weights if weights.flags.writeable else None)
    parameters = Parameters(
        labels,
        restore_preprocessor(document("preprocessing")),
        document("language"),
        terms,
        manifest["weighting"],
        array("scale", np.float32, len(terms)),
        weights,
        array("bias", np.float32, len(labels)),
        Calibration(**{key: float(value) for key, value in manifest["calibration"].items()}),
        _further_labels(manifest["further"], len(labels)) if manifest["format"] == 2 or "further" in manifest else None,
        tagging,
        _promise(manifest["promise"], len(labels)) if "promise" in manifest else None,
    )
    check_parameters(parameters)
    return parameters


def _read_array(data: bytes) -> NDArray[Any]:
    """Read an .npy file. `np.load` would allocate whatever size the header claims, even if the data is missing."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    return np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape, order="F" if is_fortran else "C")


def _further_labels(stored: dict[str, Any], labels: int) -> FurtherLabels:
    further = FurtherLabels(float(stored["rivalry"]), tuple(map(float, stored["thresholds"])))
    if len(further.thresholds) != labels or not np.isfinite([further.rivalry, *further.thresholds]).all():
        raise ValueError("it should have a threshold for each label")
    return further


def _tagging(stored: dict[str, Any], labels: int) -> Tagging:
    names = "threshold", "length_offset", "weight_step", "bend"
    threshold, length_offset, step, bend = (float(stored[name]) for name in names)
    offsets = tuple(map(float, stored["offsets"]))
    if len(offsets) != labels or not np.isfinite([length_offset, *offsets]).all():
        raise ValueError("it should have an offset for each label")
    if not (0 < threshold < 1 and 0 < step < 1e6 and 0 <= bend < 1e6):
        raise ValueError("its threshold, its bend or its weights' step is out of range")
    return Tagging(threshold, offsets, length_offset, step, bend)


def _promise(stored: dict[str, Any], labels: int) -> Promise:
    def thresholds(name: str) -> Thresholds:
        pairs = tuple((float(precision), float(least)) for precision, least in stored[name])
        if not np.isfinite(pairs).all() or list(pairs) != sorted(pairs):
            raise ValueError("its thresholds for a precision are out of order")
        return pairs

    unmeasured = tuple(map(int, stored["unmeasured"]))
    if not all(0 <= place < labels for place in unmeasured):
        raise ValueError("its thresholds name a label that it doesn't have")
    return Promise(thresholds("confidence"), thresholds("further"), unmeasured)
