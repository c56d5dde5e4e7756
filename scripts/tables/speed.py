"""Time and memory."""

from typing import Any

from . import Rows, percent, read

_SYSTEMS = {"encoder": "The bare encoder", "stock": "spaCy's stock components"}


def speed() -> Rows:
    return _speed(read("speed"))


def speed_vnni() -> Rows:
    return _speed(read("speed-vnni"))


def speed_stock() -> Rows:
    return _speed(read("speed-stock"))


def after_the_encoder() -> Rows:
    yield ["Model", "Words a second on one core"]
    yield [
        "`general`",
        f"{read('speed')['systems']['general']['words_a_second_after_the_encoder']:,}",
    ]


def _speed(results: Any) -> Rows:
    systems = results["systems"]
    seconds = {name: min(each["seconds_by_batch_size"].values()) for name, each in systems.items()}
    yield ["System", "Seconds", "Words a second", "Time against the bare encoder", "C-F1 100%"]
    for name, each in systems.items():
        yield [
            _SYSTEMS.get(name, f"`{name}`"),
            f"{seconds[name]:.1f}",
            f"{results['words'] / seconds[name]:,.0f}",
            f"{seconds[name] / seconds['encoder']:.2f}",
            percent(each["c_f1_100"]) if "c_f1_100" in each else "",
        ]


def scaling() -> Rows:
    results = read("scaling")
    runs = [("`--help`", results["help"]), ("One sentence", results["first_result"])]
    runs += [(f"{run['documents']:,} essays", run) for run in results["essays"]]
    runs += [("One long text", run) for run in results["one_text"]]
    runs += [("One text at the limit", results["at_the_limit"])]
    runs += [(f"{run['documents']:,} sentences", run) for run in results["sentences"]]
    yield ["Input", "Words", "Seconds", "Peak MB"]
    yield ["`import spacy` alone", "", f"{results['import_spacy']:.1f}", ""]
    yield ['`spacy.blank("en")`', "", f"{results['blank_pipeline']:.1f}", ""]
    for title, run in runs:
        yield [title, f"{run.get('words', 0):,}", f"{run['seconds']:.1f}", run["peak_megabytes"]]


def serving() -> Rows:
    results = read("serve")
    yield ["Measure", "Figure"]
    yield ["Throughput of 16 clients, against `nlp.pipe`", f"{results['throughput']['ratio']:.2f}"]
    yield ["One essay's time, against its time in process", f"{results['latency']['ratio']:.2f}"]
    memory = results["memory"]
    sizes = (f"{memory['megabytes'][at]:.0f}" for at in (0, len(memory["megabytes"]) // 2, -1))
    title = f"MB early, midway and at the end of {memory['requests']:,} requests of fresh words"
    yield [title, ", ".join(sizes)]
